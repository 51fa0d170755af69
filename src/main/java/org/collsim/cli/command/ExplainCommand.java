package org.collsim.cli.command;

import java.io.IOException;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.CallOptions;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.report.call.ExplanationReport;
import org.collsim.report.call.OtherCallReport;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.select.other.OtherCollective;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        header = "Say which algorithm one call gets, why, and how it ends.",
        description = "Exits with 1 if the call can abort, hang, crash or give a wrong result.",
        footer = {
            "",
            "Example:",
            "  collsim explain --ompi 4.1 --rules site.rules --collective allreduce --np 48 --bytes 64KiB"
        })
final class ExplainCommand implements Subcommand {
    @Mixin
    private CallOptions call;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        if (call.isUnmodelled()) {
            return nameComponent(call, configuration, output, console);
        }
        output.format("text", "json");
        Call asked = call.call();
        Collsim site = Collsim.of(configuration.configuration(console, configuration.rules()));
        if (call.isUnmodelled(site.selector(), asked)) {
            return nameComponent(call, site.selector(), output, console);
        }
        Explanation explanation = site.explain(asked);
        output.report(console, new ExplanationReport(explanation, call.other().isPresent()));
        return explanation.mayFail() ? FAILS : FINE;
    }

    /** The answer of every command about one call, for a collective that is not modelled. */
    static int nameComponent(CallOptions call, ConfigurationOptions options, OutputOptions output, Console console)
            throws IOException {
        return nameComponent(call, Selector.of(options.configuration(console)), output, console);
    }

    static int nameComponent(CallOptions call, Selector selector, OutputOptions output, Console console)
            throws IOException {
        boolean json = output.json();
        OtherCollective other = call.other().orElseThrow();
        int ranks = call.commSize();
        if (ranks < 1) {
            throw new InputException("a communicator has at least 1 rank, not " + ranks);
        }
        Selection selection = other.select(selector, ranks, Layout.UNKNOWN);
        output.write(console, out -> OtherCallReport.write(out, json, selector.release(), other, ranks, selection));
        return selector.startupFailure().isPresent() ? FAILS : FINE;
    }
}
