package org.collsim.cli.command;

import java.io.IOException;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "decide",
        header = "Say what is selected for each call in a table.",
        description = {
            "Standard input has the tab-separated columns collective, comm_size, count, type_size and commutative.",
            "A column layout, as in aabb or 64,64, places that row's ranks. The output adds algorithm, fanout, segsize, max_requests and"
                    + " status; across nodes also component and han_algorithm. Other columns are passed through."
        },
        footer = {"", "Example:", "  collsim decide --ompi 4.1 --rules site.rules < calls.tsv"})
final class DecideCommand implements Subcommand {
    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("text", "tsv");
        Collsim site = Collsim.of(configuration.configuration(console));
        output.write(console, out -> site.decide(console.in(), out));
        return FINE;
    }

    @Override
    public String formats() {
        return "tsv, the only one.";
    }
}
