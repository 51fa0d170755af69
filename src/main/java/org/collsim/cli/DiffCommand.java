package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.check.compare.Diff;
import org.collsim.io.InputException;
import org.collsim.mpi.Assumption;
import org.collsim.release.Release;
import org.collsim.report.DiffReport;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
    @Parameters(paramLabel = "FILE", arity = "0..2", description = "The rule files: before, then after.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--to", paramLabel = "VERSION", description = "The release after the change.")
    private @Nullable String to;

    @Option(names = "--assume", paramLabel = "LIST", description = "commutative leaves out the other operations.")
    private List<String> assumed = new ArrayList<>();

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private ScopeOptions scope;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        List<Path> named = new ArrayList<>(files);
        if (configuration.rules() != null) {
            named.add(0, configuration.rules());
        }
        if (named.size() > 2) {
            throw new InputException("diff compares two rule files, not " + named.size());
        }
        Configuration before =
                configuration.configuration(configuration.parameters(console), named.isEmpty() ? null : named.get(0));
        Configuration after = to == null ? before : before.withRelease(Release.of(to));
        if (named.size() == 2) {
            after = after.withRules(named.get(1));
        } else if (to == null) {
            if (named.isEmpty() && !configuration.hasParameters()) {
                throw new InputException("say what to compare: one or two rule files, or another release with --to");
            }
            before = Configuration.of(before.release()).withLayout(before.layout());
        }
        boolean commutative = !assumed.isEmpty()
                && Assumption.parse(String.join(",", assumed)).contains(Assumption.COMMUTATIVE);
        Diff diff = Diff.between(before, after, scope.scope().withCommutativeOnly(commutative));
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
