package org.collsim.batch;

import java.io.IOException;
import java.io.InputStream;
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

/** The table of {@code decide}: a row of answers for each row of calls, in constant memory. */
public final class DecideBatch {
    private static final List<String> COLUMNS = List.of("collective", "comm_size", "count", "type_size", "commutative");
    /** More selections than this are not worth remembering. */
    private static final int MAX_RENDERED = 1 << 16;

    private DecideBatch() {}

    public static void write(Selector selector, InputStream in, Writer out) throws IOException {
        Tsv calls = new Tsv("standard input", in, COLUMNS);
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
