package org.collsim.report;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.collsim.io.text.Words;

/** Columns of text under a header. A column of numbers is aligned to the right, and control characters are hidden. */
public final class TextTable {
    private static final String GAP = "  ";

    private final List<String[]> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] numeric;

    public TextTable(String... header) {
        widths = new int[header.length];
        numeric = new boolean[header.length];
        add((Object[]) header);
    }

    public TextTable add(Object... cells) {
        String[] row = new String[widths.length];
        for (int i = 0; i < row.length; i++) {
            String text = cells[i].toString();
            row[i] = isPlain(text) ? text : Words.printable(text);
            widths[i] = Math.max(widths[i], row[i].length());
            numeric[i] |= cells[i] instanceof Number;
        }
        rows.add(row);
        return this;
    }

    /** A plain cell is not copied, so that rows can share it. */
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Writes line by line, for a table that may be long. */
    public void writeTo(Writer out) throws IOException {
        for (String[] row : rows) {
            out.write(line(row));
        }
    }

    @Override
    public String toString() {
        return rows.stream().map(this::line).collect(joining());
    }

    private String line(String[] row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.length; i++) {
            String padding = " ".repeat(widths[i] - row[i].length());
            line.append(numeric[i] ? padding + row[i] : row[i] + padding).append(GAP);
        }
        return line.toString().stripTrailing() + "\n";
    }
}
