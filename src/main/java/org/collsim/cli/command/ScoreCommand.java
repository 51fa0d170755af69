package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.TimingOptions;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.report.ScoreReport;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.tune.CellScore;
import org.collsim.tune.Score;
import org.collsim.tune.timings.Measurements;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "score",
        header = "Say what a rule file gains or loses on measured timings.",
        description = {
            "A slow-down is the time of the selected algorithm over that of the fastest one measured.",
            "The exit status is 1 if Open MPI would drop the file, or a measured call would fail."
        },
        footer = {"", "Example:", "  collsim score site.rules results/ --ompi 4.1.6"})
final class ScoreCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The rule file.")
    private Path file;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "TIMINGS", description = TimingOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Option(names = "--worst", paramLabel = "N", description = "How many of the worst cells to list (default: 5).")
    private int worst = 5;

    @Option(
            names = "--default-cost",
            paramLabel = "FROM",
            description = "picked (the default): a call left to Open MPI costs what the algorithm that this release"
                    + " picks was measured to cost. rows: it costs what the rows of algorithm 0 say.")
    private Score.DefaultCost defaultCost = Score.DefaultCost.PICKED;

    @Mixin
    private TimingOptions timings = new TimingOptions();

    @Mixin
    private ConfigurationOptions settings = new ConfigurationOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        if (settings.rules() != null) {
            throw new InputException("the rule file is the first argument here; leave --rules out");
        }
        Configuration configuration = settings.configuration(settings.parameters(console), file);
        Measurements measurements = timings.read(inputs, configuration, console);
        Score score = Collsim.of(configuration).score(measurements, defaultCost);
        if (defaultCost == Score.DefaultCost.PICKED) {
            Score.doubtAboutDefault(configuration, measurements)
                    .ifPresent(
                            why -> console.note(
                                    why
                                            + ", so they do not stand in for what was not timed; --default-cost rows takes them as they are"));
        }
        RuleFile rules = configuration.rules().orElseThrow();
        rules.rejection()
                .ifPresent(why -> console.note(Words.printable(rules.text().place(why.offset())
                        + ": Open MPI drops this file, so it scores as no file: " + why.message())));
        ScoreReport report = new ScoreReport(configuration, score, Math.max(0, worst));
        output.write(console, json ? report::json : report::text);
        return rules.loads() && score.count(CellScore.Status.FAILS) == 0 ? FINE : FAILS;
    }
}
