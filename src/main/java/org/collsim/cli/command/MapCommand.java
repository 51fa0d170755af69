package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ScopeOptions;
import org.collsim.cli.option.TypeSizeOption;
import org.collsim.io.InputException;
import org.collsim.report.MapReport;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "map",
        header = "Draw the whole decision: ranks against size, with its source and its failures.",
        description = "Exits with 1 if a call on the map fails.",
        footer = {"", "Example:", "  collsim map --ompi 4.1 site.rules --collective allreduce,alltoall"})
final class MapCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "A rule file; the same as --rules.")
    private @Nullable Path file;

    @Mixin
    private ScopeOptions scope;

    @Option(names = "--list", description = "List the exact sizes, arguments and lines instead of drawing.")
    private boolean list;

    @Option(
            names = "--all",
            description = "Also draw the collectives that keep their defaults, and all of han's sub-calls.")
    private boolean all;

    @Option(names = "--non-commutative", description = "Draw reductions with a non-commutative operation.")
    private boolean nonCommutative;

    @Mixin
    private TypeSizeOption type;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("text", "json");
        Configuration drawn = configuration.configuration(console, configuration.rules(file));
        Scope calls = scope.scope().assuming(assume.assumed());
        if (nonCommutative && calls.commutativeOnly()) {
            throw new InputException("--non-commutative draws the calls that --assume leaves out");
        }
        List<DecisionMap> maps = Collsim.of(drawn).map(calls, !nonCommutative, type.typeBytes());
        output.report(console, new MapReport(drawn, maps, list, all, output.colour(console)));
        return maps.stream().anyMatch(DecisionMap::fails) ? FAILS : FINE;
    }
}
