package org.collsim.batch.table;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.MPI_ERR_COUNT;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.io.files.Tsv;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.report.ChoiceColumns;
import org.collsim.select.Components.Component;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.select.other.OtherCollective;

/** The table of {@code decide}: a row of answers for each row of calls, in constant memory. */
public final class DecideBatch {
    private static final List<String> COLUMNS =
            List.of("collective", "comm_size", "count", "type_size", "commutative", "layout");
    private static final int LAYOUT = 5;

    /** More selections than this are not worth remembering. */
    private static final int MAX_RENDERED = 1 << 16;

    private final Selector selector;
    private final Tsv calls;
    private final boolean acrossNodes;
    private final IdentityHashMap<Selection, String> rendered = new IdentityHashMap<>();
    private String lastListed = "";
    private Layout lastLayout = Layout.UNKNOWN;

    private DecideBatch(Selector selector, Tsv calls) {
        this.selector = selector;
        this.calls = calls;
        acrossNodes = calls.has(LAYOUT) || (selector.configuration().layout().isKnown() && selector.hanIsOn());
    }

    public static void write(Selector selector, InputStream in, Writer out) throws IOException {
        new DecideBatch(selector, new Tsv("standard input", in, COLUMNS, LAYOUT)).write(out);
    }

    private void write(Writer out) throws IOException {
        String own = String.join("\t", COLUMNS.subList(0, LAYOUT)) + "\t" + ChoiceColumns.HEADER + "\tstatus"
                + (acrossNodes ? "\tcomponent\than_algorithm" : "");
        List<String> written = List.of(own.split("\t", -1));
        List<String> header = calls.header();
        int[] passed = IntStream.range(0, header.size())
                .filter(i -> !header.get(i).isEmpty() && !written.contains(header.get(i)))
                .toArray();
        StringBuilder row = new StringBuilder(own);
        // The cursor is still on the header, so the names are passed through as any row is.
        do {
            if (row.isEmpty()) {
                answer(row);
            }
            for (int index : passed) {
                row.append('\t').append(field(calls.under(index)));
            }
            out.append(row.append('\n'));
            row.setLength(0);
        } while (calls.next());
    }

    private static String field(String text) {
        String plain = Words.printable(text);
        return plain.startsWith("\"") ? '"' + plain.replace("\"", "\"\"") + '"' : plain;
    }

    private void answer(StringBuilder row) {
        int ranks = calls.integer(1);
        int count = calls.integer(2);
        int typeBytes = calls.integer(3);
        int commutative = calls.zeroOrOne(4);
        String name = calls.text(0);
        String listed = calls.has(LAYOUT)
                ? calls.under(calls.header().indexOf("layout")).strip()
                : "";
        Selection selection;
        try {
            Layout layout = layout(listed);
            Collective plain = Collective.find(name).orElse(null);
            OtherCollective other = plain == null ? OtherCollective.find(name).orElse(null) : null;
            if (other != null) {
                row.append(other);
                selection = other.select(selector, ranks, layout);
            } else {
                Call call = plain != null
                        ? Call.of(plain, ranks, Math.max(0, count), typeBytes)
                        : Call.named(name, ranks, Math.max(0, count), typeBytes);
                row.append(call.name());
                call = commutative == 1 ? call : call.withCommutative(false);
                selection = count < 0 && call.collective() != BARRIER
                        ? new Selection.Fatal(MPI_ERR_COUNT, "the count is negative")
                        : selector.select(call.placed(layout));
            }
        } catch (InputException e) {
            throw calls.error("" + e.getMessage());
        }
        row.append('\t').append(ranks).append('\t').append(count).append('\t').append(typeBytes);
        row.append('\t').append(commutative).append('\t').append(rendered(selection));
    }

    /** Rows mostly repeat the layout of the row before. */
    private Layout layout(String listed) {
        if (!listed.equals(lastListed)) {
            lastLayout = listed.isEmpty() || listed.equals("-") ? Layout.UNKNOWN : Layout.parse(listed);
            lastListed = listed;
        }
        return lastLayout;
    }

    private String rendered(Selection selection) {
        String answer = rendered.get(selection);
        if (answer == null) {
            answer = ChoiceColumns.of(selector.release(), selection) + "\t" + ChoiceColumns.status(selection);
            if (acrossNodes) {
                String component = selection.component();
                answer += "\t" + (component.isEmpty() ? "-" : component) + "\t"
                        + selection
                                .algorithm()
                                .filter(any -> selection.isBy(Component.HAN))
                                .map(algorithm -> algorithm.nameIn(selector.release()))
                                .orElse("-");
            }
            if (rendered.size() < MAX_RENDERED) {
                rendered.put(selection, answer);
            }
        }
        return answer;
    }
}
