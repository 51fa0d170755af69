package org.collsim.io.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.collsim.io.InputException;

/** A cursor over a tab-separated batch. Columns are found by name; other columns, empty rows and titles are skipped. */
public final class Tsv {
    private static final int MAX_TITLE_ROWS = 20;

    private final String name;
    private final List<String> columns;
    private final int[] positions;
    private final Iterator<CsvRecord> records;
    private List<String> fields = List.of();
    private List<String> header = List.of();
    private long line;

    /** Reads up to the header, which must hold the given columns. */
    public Tsv(String name, InputStream in, List<String> columns) throws IOException {
        this(name, in, columns, columns.size());
    }

    /** The same, where only so many of the first columns are needed. */
    public Tsv(String name, InputStream in, List<String> columns, int required) throws IOException {
        this.name = name;
        this.columns = columns;
        List<String> needed = columns.subList(0, required);
        positions = new int[columns.size()];
        Reader text = InputFiles.reader(in);
        // A spreadsheet may have saved the table with commas or semicolons; the header shows which.
        char separator = TableHeader.find(
                        text,
                        "\t;,",
                        names -> names.map(each -> plain(each.replace("\"", "")))
                                .toList()
                                .containsAll(needed))
                .map(TableHeader::separator)
                .orElse('\t');
        records = CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(text)
                .iterator();
        for (int row = 0; row < MAX_TITLE_ROWS && next(); row++) {
            header = fields.stream().map(Tsv::plain).toList();
            if (header.containsAll(needed)) {
                for (int i = 0; i < positions.length; i++) {
                    positions[i] = header.indexOf(columns.get(i));
                }
                return;
            }
        }
        throw InputException.at(name, 1, "expected a header of tab-separated columns: " + String.join(" ", needed));
    }

    /** Moves to the next row that is not empty; false at the end. */
    public boolean next() {
        try {
            while (records.hasNext()) {
                CsvRecord record = records.next();
                fields = record.getFields();
                line = record.getStartingLineNumber();
                for (String field : fields) {
                    if (!field.isBlank()) {
                        return true;
                    }
                }
            }
            return false;
        } catch (CsvParseException e) {
            throw InputException.at(name, line + 1, "this row is too long, or opens a quote that is never closed");
        }
    }

    /** The names of all the table's columns, in lower case. */
    public List<String> header() {
        return header;
    }

    /** The current row's field under the header's name of that index; empty text if the row is shorter. */
    public String under(int index) {
        return index < fields.size() ? fields.get(index) : "";
    }

    public boolean has(int column) {
        return positions[column] >= 0;
    }

    /** A field exactly as written; {@code column} indexes the list given to the constructor. */
    public String raw(int column) {
        if (positions[column] >= fields.size()) {
            throw error("the row has no " + columns.get(column) + " column");
        }
        return fields.get(positions[column]);
    }

    /** A field without surrounding spaces. */
    public String text(int column) {
        return raw(column).strip();
    }

    /** A field that holds a 32-bit integer. */
    public int integer(int column) {
        try {
            return Integer.parseInt(text(column));
        } catch (NumberFormatException e) {
            return spreadsheetInteger(column);
        }
    }

    public int zeroOrOne(int column) {
        int value = integer(column);
        if (value != 0 && value != 1) {
            throw error(columns.get(column) + " is 0 or 1, not " + value);
        }
        return value;
    }

    /** Such as {@code 48.0} or {@code 4.8E+01}, but not {@code 4.000}, whose point may mark thousands. */
    private int spreadsheetInteger(int column) {
        if (text(column).matches("\\d{1,10}\\.0{1,2}|\\d(\\.\\d{1,20})?[eE]\\+?\\d{1,2}")) {
            double value = Double.parseDouble(text(column));
            if (value == (int) value) {
                return (int) value;
            }
        }
        throw error(columns.get(column) + " is '" + text(column) + "', not a whole number below 2^31");
    }

    /** An error at the current row. */
    public InputException error(String message) {
        return InputException.at(name, line, message);
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace(' ', '_');
    }
}
