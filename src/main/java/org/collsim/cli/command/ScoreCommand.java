package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.Collsim;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.CollectiveOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.NoRulesOption;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.cli.option.TimingOptions;
import org.collsim.estimate.Scorer;
import org.collsim.io.InputException;
import org.collsim.report.ScoreReport;
import org.collsim.report.ScoreReport.Against;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.DefaultCost;
import org.collsim.score.ScoreChange;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "score",
        modelTransformer = NoRulesOption.class,
        header = "Say what a rule file gains or loses on measured timings.",
        description = {
            "A slow-down is the time of the selected algorithm over that of the fastest one measured.",
            "The exit status is 1 if Open MPI would drop the file, a measured call would fail, or a cell",
            "is slower than --against allows."
        },
        footer = {"", "Example:", "  collsim score site.rules results/ --ompi 4.1.6"})
final class ScoreCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The rule file.")
    private Path file;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "TIMINGS", description = TimingOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Option(names = "--against", paramLabel = "OLD", description = "Compare with this rule file, cell by cell.")
    private @Nullable Path old;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "How much slower than under OLD a cell may be, as 25, 25%% or 0.25 (default: 10%%).")
    private @Nullable String tolerance;

    @Mixin
    private CollectiveOption collectives;

    @Mixin
    private ProfileOption profile;

    @Option(names = "--worst", paramLabel = "N", description = "How many of the worst cells to list (default: 5).")
    private int worst = 5;

    @Option(
            names = "--default-cost",
            paramLabel = "FROM",
            description = "picked (the default): a call left to Open MPI costs what the algorithm that this release"
                    + " picks was measured to cost. rows: it costs what the rows of algorithm 0 say.")
    private DefaultCost defaultCost = DefaultCost.PICKED;

    @Mixin
    private TimingOptions timings;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("text", "json");
        if (settings.rules() != null) {
            throw new InputException("the rule file is the first argument here; leave --rules out");
        }
        double allowed = tolerance();
        Configuration configuration = settings.configuration(console, file);
        Scope chosen = collectives.narrow(Scope.ALL);
        Measurements measurements = Scorer.within(chosen, timings.read(inputs, configuration, console));
        Scope scope = profile.narrow(chosen, console);
        Optional<ProfileScore> weighed =
                scope.profile().map(used -> Collsim.of(configuration).score(measurements, scope, defaultCost));
        Score score = weighed.map(ProfileScore::score)
                .orElseGet(() -> Collsim.of(configuration).score(measurements, defaultCost));
        Scorer.doubts(configuration, measurements, defaultCost).forEach(console::note);
        boolean loads = loads(configuration, console);
        Optional<Against> against = Optional.ofNullable(old).map(older -> {
            Configuration former = configuration.withRules(older);
            loads(former, console);
            Collsim site = Collsim.of(former);
            Score before = weighed.isPresent()
                    ? site.score(measurements, scope, defaultCost).score()
                    : site.score(measurements, defaultCost);
            return new Against(older.toString(), ScoreChange.between(before, score), allowed);
        });
        ScoreReport report = new ScoreReport(configuration, score, Math.max(0, worst), against, weighed);
        output.report(console, report);
        boolean fails = score.count(CellScore.Status.FAILS) > 0
                || weighed.filter(ProfileScore::fails).isPresent();
        return loads && !fails && against.map(older -> older.slower().isEmpty()).orElse(true) ? FINE : FAILS;
    }

    private static boolean loads(Configuration configuration, Console console) {
        RuleFile rules = configuration.rules().orElseThrow();
        rules.rejection()
                .map(why -> rules.text().place(why.offset()) + ": Open MPI drops this file, so it scores as no file: "
                        + why.message())
                .or(configuration::whyIgnored)
                .ifPresent(console::note);
        return rules.loads() && configuration.hanRules().map(HanFile::loads).orElse(true);
    }

    /** No benchmark resolves less than 1%, so a bare number below 1 is a share. */
    private double tolerance() {
        if (tolerance == null) {
            return ScoreChange.TOLERANCE;
        }
        if (old == null) {
            throw new InputException("--tolerance goes with --against");
        }
        String text = tolerance.strip();
        if (!text.matches("(\\d{1,9}(\\.\\d+)?|\\.\\d+) ?%?")) {
            throw new InputException("--tolerance is a percentage, as in 25%, not '" + tolerance + "'");
        }
        double number = Double.parseDouble(text.replace("%", ""));
        return text.endsWith("%") || number >= 1 ? number / 100 : number;
    }
}
