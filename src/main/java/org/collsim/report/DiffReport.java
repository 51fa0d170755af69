package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.compare.Diff;
import org.collsim.check.compare.Difference;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;
import org.collsim.select.RegionWords;

/** The differences between two configurations, as tables or as JSON. */
public final class DiffReport {
    private DiffReport() {}

    public static void writeText(Writer out, Diff diff) throws IOException {
        out.write("before: " + SelectionWords.heading(diff.before()) + "\nafter:  "
                + SelectionWords.heading(diff.after()) + "\n");
        Set<String> notes = new LinkedHashSet<>(SelectionWords.caveats(diff.before()));
        notes.addAll(SelectionWords.caveats(diff.after()));
        for (String note : notes) {
            out.write("note:   " + note + "\n");
        }
        int collectives = 0;
        boolean totals = false;
        for (Collective collective : Collective.values()) {
            List<Difference> differences = diff.of(collective);
            if (!differences.isEmpty()) {
                collectives++;
                out.write("\n" + table(diff, collective, differences));
            }
            for (Difference difference : differences) {
                totals |= !difference.region().interval(Measure.TOTAL_BYTES).equals(Interval.ALL);
            }
        }
        out.write(
                diff.isEmpty()
                        ? "\nThey select the same.\n"
                        : "\nThey differ in " + Words.count(diff.differences().size(), "region") + " of "
                                + Words.count(collectives, "collective") + "."
                                + (totals ? " With one number for --ranks, all sizes are per rank.\n" : "\n"));
    }

    public static void writeJson(Writer out, Diff diff) throws IOException {
        record DifferenceView(RegionView regionFields, Record before, Record after) {}
        record DiffView(Record before, Record after, boolean same, Stream<DifferenceView> differences) {}
        Stream<DifferenceView> differences = diff.differences().stream()
                .map(each -> new DifferenceView(
                        RegionView.of(each.region()),
                        view(diff.before(), each.before()),
                        view(diff.after(), each.after())));
        Record before = SelectionWords.view(diff.before());
        Json.write(out, new DiffView(before, SelectionWords.view(diff.after()), diff.isEmpty(), differences));
    }

    /** A range of ranks for a table: {@code 3}, {@code 4-7} or {@code 8+}. */
    public static String ranks(Interval ranks) {
        return ranks.min()
                + (ranks.max() >= Integer.MAX_VALUE ? "+" : ranks.max() > ranks.min() ? "-" + ranks.max() : "");
    }

    /** What a region says besides its ranks. */
    public static String calls(Region region) {
        String words = region.toString();
        int start = RegionWords.ranks(region.ranks()).length() + ", ".length();
        return start < words.length() ? words.substring(start) : "every call";
    }

    private static TextTable table(Diff diff, Collective collective, List<Difference> differences) {
        TextTable table = new TextTable(collective + " on", "calls", "before", "after");
        Interval last = Interval.ALL;
        for (Difference difference : differences) {
            Interval ranks = difference.region().ranks();
            table.add(
                    ranks.equals(last) ? "" : "  " + ranks(ranks) + " ranks",
                    calls(difference.region()),
                    side(diff.before(), difference.before()),
                    side(diff.after(), difference.after()));
            last = ranks;
        }
        return table;
    }

    /** What one configuration gives a region, and from where. */
    public static String side(Configuration configuration, Difference.Side side) {
        return SelectionWords.describe(configuration.release(), side.selection(), side.source());
    }

    private static Record view(Configuration configuration, Difference.Side side) {
        return SelectionWords.view(configuration.release(), side.selection(), side.source());
    }
}
