package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.Collsim;
import org.collsim.check.compare.Diff;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ComparisonOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.cli.option.ScopeOptions;
import org.collsim.cli.option.TimingOptions;
import org.collsim.io.InputException;
import org.collsim.report.DiffReport;
import org.collsim.report.MeasuredDiff;
import org.collsim.rules.HanFile;
import org.collsim.select.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        header = "List exactly the calls for which two rule files or two releases select differently.",
        description = "Compares two files, one file with the default, or with --to the same settings on two releases."
                + " Exits with 1 if they differ.",
        footer = {
            "",
            "Examples:",
            "  collsim diff --ompi 4.1 old.rules new.rules",
            "  collsim diff --ompi 4.1 --to 5.0 --ppn 64 site.rules",
            "  collsim diff --ompi 5.0 --ppn 64 --han-rules old.han --to-han-rules new.han"
        })
final class DiffCommand implements Subcommand {
    @Mixin
    private ComparisonOptions compared;

    @Option(
            names = "--timings",
            paramLabel = "PATH",
            arity = "1..*",
            description = "Show both sides' measured times. " + TimingOptions.INPUTS)
    private List<Path> timings = new ArrayList<>();

    @Option(names = "--all", description = "List every difference, also if there are many.")
    private boolean all;

    @Mixin
    private TimingOptions reading;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ScopeOptions scope;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("text", "json");
        Configuration first = compared.first(console);
        Optional<Configuration> second = compared.second(first);
        if (second.isEmpty() && !compared.setsAnything()) {
            throw new InputException("say what to compare: one or two rule files, or another release with --to");
        }

        Configuration before = second.isPresent() ? first : Diff.baseline(first);
        Configuration after = second.orElse(first);
        if (!first.layout().isKnown()
                && !before.hanRules().map(HanFile::text).equals(after.hanRules().map(HanFile::text))) {
            throw new InputException(
                    "han's file acts only across nodes; say where the ranks are with --ppn or --layout");
        }
        Diff diff = Collsim.of(before).diff(after, profile.narrow(scope.scope().assuming(assume.assumed()), console));
        Optional<MeasuredDiff> measured = timings.isEmpty()
                ? Optional.empty()
                : Optional.of(MeasuredDiff.of(diff, reading.read(timings, first, console)));
        DiffReport report = new DiffReport(
                diff,
                measured,
                before.release().equals(after.release()) ? Optional.empty() : Optional.of(Upgrade.of(diff)),
                all);
        output.report(console, report);
        return diff.isEmpty() ? FINE : FAILS;
    }
}
