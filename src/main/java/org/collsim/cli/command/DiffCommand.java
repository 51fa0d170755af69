package org.collsim.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.Collsim;
import org.collsim.check.compare.Diff;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ComparisonOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ScopeOptions;
import org.collsim.io.InputException;
import org.collsim.report.DiffReport;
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
            "  collsim diff --ompi 4.1 --to 5.0 --ppn 64 site.rules"
        })
final class DiffCommand implements Subcommand {
    @Mixin
    private ComparisonOptions compared;

    @Option(names = "--assume", paramLabel = "LIST", description = "commutative leaves out the other operations.")
    private List<String> assumed = new ArrayList<>();

    @Mixin
    private ScopeOptions scope;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        Configuration first = compared.first(console);
        Optional<Configuration> second = compared.second(first);
        if (second.isEmpty() && !compared.setsAnything()) {
            throw new InputException("say what to compare: one or two rule files, or another release with --to");
        }

        Diff diff = Collsim.of(second.isPresent() ? first : Diff.baseline(first))
                .diff(second.orElse(first), scope.scope().assuming(AssumeOption.parse(assumed)));
        output.write(console, out -> {
            if (json) {
                DiffReport.writeJson(out, diff);
            } else {
                DiffReport.writeText(out, diff);
            }
        });
        return diff.isEmpty() ? FINE : FAILS;
    }
}
