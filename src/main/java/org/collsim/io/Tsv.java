package org.collsim.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** A cursor over a tab-separated batch. Columns are found by name; other columns, empty rows and titles are skipped. */
public final class Tsv {
    private static final int MAX_TITLE_ROWS = 20;

    private final String name;
    private final List<String> columns;
    private final int[] positions;
    private final Iterator<CsvRecord> records;
    private List<String> fields = List.of();
    private long line;

    /** Reads up to the header, which must hold the given columns. */
    public Tsv(String name, InputStream in, List<String> columns) throws IOException {
        this.name = name;
        this.columns = columns;
        positions = new int[columns.size()];
        records = CsvReader.builder()
                .fieldSeparator('\t')
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(InputFiles.reader(in))
                .iterator();
        for (int row = 0; row < MAX_TITLE_ROWS && next(); row++) {
            List<String> header = fields.stream()
                    .map(field -> field.strip().toLowerCase(Locale.ROOT))
                    .toList();
            if (header.containsAll(columns)) {
                for (int i = 0; i < positions.length; i++) {
                    positions[i] = header.indexOf(columns.get(i));
                }
                return;
            }
        }
        throw InputException.at(name, 1, "expected a header of tab-separated columns: " + String.join(" ", columns));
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
            throw error(columns.get(column) + " is '" + text(column) + "', not a whole number below 2^31");
        }
    }

    /** An error at the current row. */
    public InputException error(String message) {
        return InputException.at(name, line, message);
    }
}
