package org.collsim.cli.command;

import static org.collsim.mpi.Outcome.OK;

import java.io.IOException;
import java.nio.file.Path;
import org.collsim.Collsim;
import org.collsim.batch.TraceBatch;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.CallOptions;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.report.call.TraceReport;
import org.collsim.select.Configuration;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Trace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "trace",
        header = "Run a call message by message, and say whether its result is right.",
        description = {
            "Each rank selects for itself and runs its algorithm on symbolic data. The exit status is 1 if the call fails.",
            "With --batch, standard input has the tab-separated columns collective, comm_size, count, type_size, commutative,"
                    + " root and settings (- or name=value,...), and the output has a row for each rank of each call. A column layout, as in"
                    + " aabb, stands instead of comm_size, and allows the columns mca, han_rules and tuned_rules."
        },
        footer = {"", "Example:", "  collsim trace --ompi 5.0 --collective allreduce --np 6 --bytes 64KiB"})
final class TraceCommand implements Subcommand {
    @Mixin
    private CallOptions call;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Option(names = "--batch", description = "Trace each call of a table on standard input.")
    private boolean batch;

    @Option(names = "--files", paramLabel = "FOLDER", description = "Where the rule files are that a batch names.")
    private Path files = Path.of("");

    @Option(names = "--all", description = "List every message, not only the first of the first rounds.")
    private boolean all;

    @Option(names = "--rendezvous", description = "Let every send wait for its receive, whatever the eager limits.")
    private boolean rendezvous;

    @Override
    public int run(Console console) throws IOException {
        if (batch && call.isGiven()) {
            throw new InputException(
                    "--batch takes its calls from standard input, so leave out --collective, --np and the size");
        }
        if (call.isUnmodelled()) {
            ExplainCommand.nameComponent(call, configuration, output, console);
            return FAILS;
        }
        return batch ? traceBatch(console) : traceOne(console);
    }

    private int traceBatch(Console console) throws IOException {
        output.format("text", "tsv");
        TraceBatch cases =
                Collsim.of(configuration.configuration(console)).traceAll(console.in(), files, console::note);
        output.write(console, out -> cases.write(out, rendezvous));
        return FINE;
    }

    private int traceOne(Console console) throws IOException {
        boolean json = output.json();
        Call traced = call.call();
        Configuration chosen = configuration.configuration(console);
        Collsim site = Collsim.of(chosen);
        if (call.isUnmodelled(site.selector(), traced)) {
            ExplainCommand.nameComponent(call, site.selector(), output, console);
            return FAILS;
        }
        Trace.Kept kept = json ? Trace.Kept.POSTS : all ? Trace.Kept.EVERYTHING : Trace.Kept.FIRST_MESSAGES;
        Trace trace = site.trace(traced, rendezvous ? EagerLimits.RENDEZVOUS : EagerLimits.of(chosen), kept);
        output.report(console, new TraceReport(chosen, trace, call.other().isPresent()));
        return trace.verdict().outcome() == OK ? FINE : FAILS;
    }

    @Override
    public String formats() {
        return "text (the default) or json. With --batch, tsv.";
    }
}
