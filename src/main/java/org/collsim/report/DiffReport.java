package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeObjectFieldStart("before");
            SelectionWords.writeFields(json, diff.before());
            json.writeEndObject();
            json.writeObjectFieldStart("after");
            SelectionWords.writeFields(json, diff.after());
            json.writeEndObject();
            json.writeBooleanField("same", diff.isEmpty());
            json.writeArrayFieldStart("differences");
            for (Difference difference : diff.differences()) {
                json.writeStartObject();
                RegionJson.writeFields(json, difference.region());
                writeSide(json, "before", diff.before(), difference.before());
                writeSide(json, "after", diff.after(), difference.after());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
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

    private static void writeSide(JsonGenerator json, String field, Configuration configuration, Difference.Side side)
            throws IOException {
        json.writeObjectFieldStart(field);
        SelectionWords.writeFields(json, configuration.release(), side.selection(), side.source());
        json.writeEndObject();
    }
}
