package org.collsim.timings;

import static org.collsim.mpi.Collective.BARRIER;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.files.TableHeader;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.timings.Measurements.NonBlockingTime;

/** Reads timings from a table with a header. */
final class CsvTimings {
    /** Columns that data sets have and that change nothing. */
    private static final Set<String> UNUSED =
            Set.of("", "run", "name", "note", "iterations", "min_us", "min_latency_us", "p25_us", "p75_us");

    /** The first line that names at least three known columns. */
    static Optional<TableHeader> findHeader(Reader text) throws IOException {
        return TableHeader.find(
                text,
                ",;\t|",
                names -> names.filter(name -> Column.find(name).isPresent()).count() >= 3);
    }

    private final Path file;
    private final Rows rows;
    private final TableHeader header;
    private final Map<Column, Integer> positions = new EnumMap<>(Column.class);
    private final List<Column> seriesColumns = new ArrayList<>();
    private final Map<List<String>, Rows.Sink> sinks = new HashMap<>();
    private List<String> names = List.of();

    /** The fields of the row that is being read. */
    private List<String> row = List.of();

    /** What the file's path says, for the columns that it lacks. */
    private final Map<Column, String> ofPath;

    CsvTimings(Path file, Rows rows, TableHeader header) {
        this.file = file;
        this.rows = rows;
        this.header = header;
        ofPath = Labels.match(rows.patterns, file.toAbsolutePath().normalize().toString());
    }

    /** Reads from the header's line on. */
    void read(Reader text) {
        CsvReader<CsvRecord> records = CsvReader.builder()
                .fieldSeparator(header.separator())
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true)
                .ofCsvRecord(text);
        long line = header.line();
        try {
            for (CsvRecord record : records) {
                line = record.getStartingLineNumber() + header.line() - 1;
                row = record.getFields();
                if (names.isEmpty()) {
                    readHeader();
                } else {
                    readRow(line);
                }
                TimingFiles.requireWithinLimit(file, Math.max(line - header.line(), rows.count()));
            }
        } catch (CsvParseException e) {
            throw InputException.at(file, line + 1, "this is not CSV; is a quote left open?");
        }
    }

    private void readHeader() {
        names = row;
        List<String> unknown = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            Optional<Column> column = Column.find(name);
            if (column.isEmpty() && !UNUSED.contains(Column.normalise(name))) {
                unknown.add("'" + name.strip() + "'");
            }
            if (Column.normalise(name).endsWith("latency")) {
                rows.notes.add(file + ":" + header.line(), "a latency without a unit counts as microseconds");
            }
            Integer earlier = column.isEmpty() ? null : positions.put(column.get(), i);
            if (earlier != null) {
                throw InputException.at(
                        file,
                        header.line(),
                        "the columns " + names.get(earlier) + " and " + name + " mean the same; keep one");
            }
        }
        require(Column.COLLECTIVE, Column.COLLECTIVE);
        require(Column.ALGORITHM, Column.ALGORITHM);
        require(Column.RANKS, Column.NODES);
        require(Column.MEAN_US, Column.SLOWEST_US);
        positions.keySet().stream().filter(Column::describesSeries).forEach(seriesColumns::add);
        if (!unknown.isEmpty()) {
            rows.notes.add(file + ":" + header.line(), "ignored the column " + Words.list(unknown, "and"));
        }
    }

    private void require(Column column, Column other) {
        if (Stream.of(column, other)
                .allMatch(each -> !positions.containsKey(each)
                        && new Series.Facts(ofPath, rows.options).text(each).isEmpty())) {
            throw InputException.at(
                    file,
                    header.line(),
                    "the header has no column " + column
                            + (column.describesSeries() ? "; add it, or use --given or --pattern" : " or " + other));
        }
    }

    private void readRow(long line) {
        try {
            requireShape();
            String name = field(Column.COLLECTIVE);
            Optional<Collective> started = name.startsWith("i") ? Collective.findNonBlocking(name) : Optional.empty();
            if (started.isPresent()) {

                rows.nonBlocking.add(new NonBlockingTime(
                        started.get(),
                        (int) whole(Column.RANKS),
                        whole(Column.BYTES),
                        whole(Column.ALGORITHM),
                        time(Column.SLOWEST_US)));
                return;
            }
            Rows.Sink sink = sink();
            double mean = time(Column.MEAN_US);
            double slowest = time(Column.SLOWEST_US);
            if (Double.isNaN(mean) && Double.isNaN(slowest)) {
                throw new InputException("the row has no time");
            }
            sink.add(bytes(sink.series), mean, slowest);
        } catch (InputException e) {
            String whole = String.join("", row).strip();
            boolean repeatedHeader = Column.normalise(whole).equals(Column.normalise(String.join("", names)));
            if (!whole.isEmpty() && !whole.startsWith("#") && !repeatedHeader) {
                rows.notes.skipped(file, line, e);
            }
        }
    }

    /** A decimal comma in a file of commas shifts the fields, and would otherwise cut a time short. */
    private void requireShape() {
        for (int i = names.size(); i < row.size(); i++) {
            if (!row.get(i).isBlank()) {
                throw new InputException("the row has more fields than the header");
            }
        }
        if (row.getFirst().startsWith("#")) {
            throw new InputException("a comment");
        }
    }

    private Rows.Sink sink() {
        List<String> key = new ArrayList<>(seriesColumns.size());
        for (Column column : seriesColumns) {
            key.add(field(column));
        }
        Rows.Sink sink = sinks.get(key);
        if (sink == null) {
            Map<Column, String> stated = new EnumMap<>(ofPath);
            seriesColumns.forEach(column -> stated.put(column, field(column)));
            sink = rows.sink(stated);
            sinks.put(key, sink);
        }
        return sink;
    }

    private long bytes(Series series) {
        Collective collective = series.collective();
        if (collective == BARRIER) {
            return 0;
        }
        if (field(Column.TOTAL_BYTES).isBlank() || !field(Column.BYTES).isBlank()) {
            return whole(Column.BYTES);
        }
        long total = whole(Column.TOTAL_BYTES);
        return collective.hasTwoSides() ? (total + series.ranks() - 1) / series.ranks() : total;
    }

    private double time(Column column) {
        String text = field(column);
        return text.isBlank() ? Double.NaN : Numbers.micros(text, header.separator() == ';');
    }

    private long whole(Column column) {
        return Numbers.whole(column, field(column));
    }

    private String field(Column column) {
        Integer position = positions.get(column);
        return position == null || position >= row.size() ? "" : row.get(position);
    }
}
