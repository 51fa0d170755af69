package org.collsim.timings;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.timings.LogDialect.Table;
import org.collsim.timings.Measurements.PingPongTime;
import org.collsim.timings.RunFacts.Understood;
import org.jspecify.annotations.Nullable;

/** Reads the output of a benchmark run, in which the launcher's messages may stand anywhere. */
final class BenchmarkLog {
    private final Path file;
    private final Rows rows;
    private final LogDialect dialect;
    private final Map<Column, String> printed = new EnumMap<>(Column.class);
    private final TreeSet<String> otherBenchmarks = new TreeSet<>();
    private @Nullable Table table;
    private Rows.@Nullable Sink sink;
    private boolean betweenNodes;

    /** The first line since the table began that is neither a row nor a comment, or 0. */
    private int noiseLine;

    BenchmarkLog(Path file, Rows rows, LogDialect dialect) {
        this.file = file;
        this.rows = rows;
        this.dialect = dialect;
    }

    void read(String text) {
        List<String> lines = text.lines().toList();
        RunFacts runs = new RunFacts(file, text, rows);
        long before = rows.count();
        boolean inHeader = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            String place = file + ":" + (i + 1);
            try {
                if (line.startsWith(OsuDialect.ANY_TITLE_START)
                        || line.startsWith(ImbDialect.TITLE_START)
                        || ImbDialect.isBanner(line)) {
                    table = null;
                    noiseLine = 0;
                    inHeader = true;
                    runs.settle();
                }
                Optional<Table> next = line.startsWith("#") ? dialect.comment(line, printed) : Optional.empty();
                if (next.isPresent()) {
                    inHeader = false;
                    begin(next.get(), runs, place);
                } else if (!line.isEmpty() && row(line, i == lines.size() - 1 && !text.endsWith("\n"))) {
                    noteNoise();
                } else if (!line.isEmpty() && !line.startsWith(inHeader ? "#" : "# Datatype")) {
                    runs.line(line);
                    noiseLine =
                            noiseLine == 0 && (table != null || inHeader) && !line.startsWith("#") ? i + 1 : noiseLine;
                }
            } catch (InputException e) {
                rows.notes.skipped(file, i + 1, e);
            }
        }
        noteNoise();
        if (rows.count() == before && table == null) {
            rows.notes.add(file, "the log ends before its first result");
        }
        if (!otherBenchmarks.isEmpty()) {
            rows.notes.add(file, "left out what tuned does not decide: " + Words.list(otherBenchmarks, "and"));
        }
    }

    private void noteNoise() {
        if (noiseLine > 0) {
            rows.notes.add(file + ":" + noiseLine, "skipped lines that are not results; the run may be cut short");
        }
        noiseLine = 0;
    }

    private void begin(Table next, RunFacts runs, String place) {
        table = next;
        sink = null;
        Optional<Collective> collective = Collective.find(next.benchmark()).filter(Collective::isTunable);
        if (collective.isEmpty() && !next.benchmark().equals(Table.PING_PONG)) {
            otherBenchmarks.add(next.benchmark());
            return;
        }
        Understood run = runs.understand(collective, printed, note -> rows.notes.add(place, note));
        if (collective.isPresent()) {
            sink = rows.sink(run.facts(), run.origin(), place);
            String what = sink.series.describe(rows.options.release());
            run.how().ifPresent(how -> rows.notes.understood(place, what + how));
            return;
        }
        Conditions conditions = new Series.Facts(run.facts(), rows.options).conditions();
        betweenNodes = conditions.nodes() != 1;
        if (conditions.nodes() == 0) {
            rows.notes.add(file, "counts as a ping-pong between two nodes; if not, add --given nodes=1");
        }
    }

    /** Takes in a line, and returns whether it is a row of the current table. */
    private boolean row(String line, boolean unterminated) {
        String[] fields = StringUtils.split(line);
        if (table == null || fields.length < table.fields() || !isRow(fields)) {
            return false;
        }
        if (sink == null && !table.benchmark().equals(Table.PING_PONG)) {
            return true;
        }
        int lastTime = Math.max(table.mean(), table.slowest());
        // Both suites print two decimals, so fewer at the very end of a file is half a number.
        if (unterminated && lastTime == fields.length - 1 && !fields[lastTime].matches(".*\\.\\d{2,}")) {
            throw new InputException("the log is cut off in this row");
        }
        if (line.contains("Fail")) {
            throw new InputException("the benchmark's validation failed");
        }
        long bytes = table.size() < 0 ? 0 : Numbers.whole(Column.BYTES, fields[table.size()]);
        if (sink == null) {
            rows.pingPongs.add(
                    new PingPongTime(betweenNodes, bytes, Numbers.micros(fields[Math.max(0, lastTime)], true)));
        } else if (bytes > 0 || table.size() < 0) {
            long osuBytes = table.sizePerRank() && bytes < Rows.MAX_BYTES ? bytes * sink.series.ranks() : bytes;
            sink.add(osuBytes, time(fields, table.mean()), time(fields, table.slowest()));
        }
        return true;
    }

    private static double time(String[] fields, int position) {
        return position < 0 ? Double.NaN : Numbers.micros(fields[position], true);
    }

    private static boolean isRow(String[] fields) {
        for (String field : fields) {
            if (!StringUtils.containsOnly(field, "0123456789.,+-eE") && !field.matches("(?i)-?(nan|inf)|pass|fail")) {
                return false;
            }
        }
        return Character.isDigit(fields[0].charAt(0)) || !fields[0].startsWith("--");
    }
}
