package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ComparisonOptions;
import org.collsim.cli.option.MachineOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.cli.option.ScopeOptions;
import org.collsim.cli.option.TimingOptions;
import org.collsim.io.InputException;
import org.collsim.io.text.Prose;
import org.collsim.report.html.Contents;
import org.collsim.report.html.HtmlReport;
import org.collsim.select.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        header = "Write one HTML page with the maps, findings, differences and times of a configuration.",
        description = "The page works offline. It shows measured times with --timings and predicted ones with"
                + " --machine, and compares with the default unless a second file or --to is given.",
        footer = {
            "",
            "Example:",
            "  collsim report site.rules --ompi 4.1 --timings results/ --machine infiniband -o site.html"
        })
final class ReportCommand implements Subcommand {
    @Mixin
    private ComparisonOptions compared;

    @Option(
            names = "--timings",
            paramLabel = "PATH",
            arity = "1..*",
            description = "Benchmark logs, CSV files or folders of them, as for tune.")
    private List<Path> timings = new ArrayList<>();

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ScopeOptions scope;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private TimingOptions timingOptions;

    @Mixin
    private MachineOptions machine;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("html");
        if (output.file() == null && console.terminal()) {
            throw new InputException("say where the page goes: -o FILE.html");
        }
        HtmlReport report;
        Configuration subject = compared.first(console);
        try (Progress progress = new Progress(console, "predicting")) {
            report = Collsim.of(subject).report(start -> contents(start, console), progress);
        }
        output.write(console, report::write);
        output.writeSummary(
                console, out -> out.write(Prose.paragraph(report.verdict()) + "\nNext: open the page in a browser.\n"));
        return FINE;
    }

    private Contents contents(Contents start, Console console) {
        Configuration subject = start.subject();
        Contents contents = start.withScope(profile.narrow(scope.scope().assuming(assume.assumed()), console));
        contents = compared.second(subject).map(contents::comparedWith).orElse(contents);
        if (!timings.isEmpty()) {
            String[] names = timings.stream().map(Path::toString).toArray(String[]::new);
            contents = contents.withMeasurements(timingOptions.read(timings, subject, console), names);
        }
        return machine.namesMachine() ? contents.withMachine(machine.machine(compared.layoutOptions())) : contents;
    }

    @Override
    public String formats() {
        return "html, the only one.";
    }
}
