package org.collsim.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.collsim.batch.table.LayerBatches;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.Datatype.Resizing;
import org.collsim.datatype.TypedMessage;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.report.layer.DatatypeReport;
import org.collsim.transport.Btl;
import org.collsim.transport.Transports;
import org.collsim.transport.fragment.Fragments;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "datatype",
        header = "Show a derived datatype's layout, and where each fragment of a message starts.",
        footer = {"", "Example:", "  collsim datatype 'struct(1*int32@0,3*double@8)' --count 5000 --btl tcp"})
final class DatatypeCommand implements Subcommand {
    private static final int MAX_ROWS = 1_000_000;

    @Parameters(arity = "0..1", paramLabel = "EXPR", description = "The datatype, such as 'vector(4,1,2,double)'.")
    private @Nullable String expression;

    @Option(names = "--count", paramLabel = "N", description = "Elements in the message (default: 1).")
    private long count = 1;

    @Option(
            names = {"--btl", "--transport"},
            paramLabel = "NAME",
            description = "Cut for this transport (default: those that the parameters choose).")
    private @Nullable String btl;

    @Option(names = "--rails", paramLabel = "N", description = "Ports or links that share the message (default: 1).")
    private int rails = 1;

    @Option(names = "--rows", paramLabel = "N", description = "The most fields and fragments to list (default: 32).")
    private int rows = 32;

    @Option(
            names = "--batch",
            description = "Read the columns type and count from standard input; add bounds and a checksum.")
    private boolean batch;

    @Mixin
    private ConfigurationOptions configurationOptions;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        if (batch == (expression != null)) {
            throw new InputException("give either a datatype, such as 'vector(4,1,2,double)', or --batch");
        }
        if (expression == null) {
            // A batch names no release in its output, so it does not take one from the PATH.
            boolean named = configurationOptions.namesRelease();
            Resizing resizing = LayerBatches.resizing(named ? configurationOptions.release(console) : Release.newest());
            output.format("text");
            output.write(console, out -> LayerBatches.datatypes(resizing, console.in(), out));
            return FINE;
        }
        if (rows < 0 || rows > MAX_ROWS) {
            throw new InputException("--rows is from 0 to the limit of " + MAX_ROWS + ", not " + rows);
        }
        Transports transports = Transports.of(configurationOptions.parameters(console));
        Datatype type = Datatype.parse(expression, LayerBatches.resizing(transports.release()));
        output.report(console, report(type.times(count), transports));
        return FINE;
    }

    private DatatypeReport report(TypedMessage message, Transports transports) {
        List<Btl> carriers = btl == null ? transports.carriersToOthers() : List.of(transports.btl(btl));
        List<Fragments> cuts = message.sizeBytes() == 0
                ? List.of()
                : carriers.stream()
                        .map(carrier -> Fragments.of(message, carrier, rails, rows))
                        .toList();
        List<String> notes = new ArrayList<>(message.type().notes());
        if (carriers.isEmpty()) {
            notes.add("these parameters choose no transport with known limits; 'collsim transport' says why");
        }
        if (message.isContiguous() && cuts.stream().anyMatch(cut -> cut.first().size() > 1)) {
            notes.add("a large contiguous message may go by RDMA or a single copy instead of in fragments");
        }
        return new DatatypeReport(transports.release(), message, message.firstFields(rows), cuts, notes);
    }
}
