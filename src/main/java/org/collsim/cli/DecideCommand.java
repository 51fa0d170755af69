package org.collsim.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.IdentityHashMap;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.io.Tsv;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.report.ChoiceColumns;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "decide",
        header = "Say what is selected for each call in a table.",
        description = {
            "Standard input has the tab-separated columns collective, comm_size, count, type_size and commutative.",
            "The output adds algorithm, fanout, segsize, max_requests and status."
        },
        footer = {"", "Example:", "  collsim decide --ompi 4.1 --rules site.rules < calls.tsv"})
final class DecideCommand implements Subcommand {
    private static final List<String> COLUMNS = List.of("collective", "comm_size", "count", "type_size", "commutative");

    /** More selections than this are not worth remembering. */
    private static final int MAX_RENDERED = 1 << 16;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        output.format("text", "tsv");
        Selector selector = Selector.of(configuration.configuration(console));
        Tsv calls = new Tsv("standard input", console.in(), COLUMNS);
        output.write(console, out -> decide(selector, calls, out));
        return FINE;
    }

    private static void decide(Selector selector, Tsv calls, Writer out) throws IOException {
        out.write(String.join("\t", COLUMNS) + "\t" + ChoiceColumns.HEADER + "\tstatus\n");
        IdentityHashMap<Selection, String> rendered = new IdentityHashMap<>();
        StringBuilder row = new StringBuilder();
        while (calls.next()) {
            int ranks = calls.integer(1);
            int count = calls.integer(2);
            int typeBytes = calls.integer(3);
            int commutative = calls.zeroOrOne(4);
            String name = calls.text(0);
            Call call;
            try {
                call = Call.of(Collective.parse(name), ranks, Math.max(0, count), typeBytes);
            } catch (InputException e) {
                throw calls.error("" + e.getMessage());
            }
            Selection selection = count < 0 && call.collective() != Collective.BARRIER
                    ? new Selection.Fatal(Outcome.MPI_ERR_COUNT, "the count is negative")
                    : selector.select(commutative == 1 ? call : call.withCommutative(false));
            String answer = rendered.get(selection);
            if (answer == null) {
                answer =
                        ChoiceColumns.of(selector.release(), selection) + "\t" + ChoiceColumns.status(selection) + "\n";
                if (rendered.size() < MAX_RENDERED) {
                    rendered.put(selection, answer);
                }
            }
            row.setLength(0);
            row.append(call.collective())
                    .append('\t')
                    .append(ranks)
                    .append('\t')
                    .append(count)
                    .append('\t');
            row.append(typeBytes).append('\t').append(commutative).append('\t').append(answer);
            out.append(row);
        }
    }
}
