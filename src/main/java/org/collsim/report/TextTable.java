package org.collsim.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;

/** Columns of text under a header. A column of numbers is aligned to the right, and control characters are hidden. */
public final class TextTable {
    private static final String GAP = "  ";
    private static final int LEAST_WIDTH = 16;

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
            String shown = Words.printable(text);
            row[i] = shown.equals(text) ? text : shown; // rows go on sharing a plain cell
            widths[i] = Math.max(widths[i], row[i].length());
            numeric[i] |= cells[i] instanceof Number;
        }
        rows.add(row);
        return this;
    }

    /** Writes line by line, for a table that may be long. */
    public void writeTo(TextPage out) {
        int[] fitted = fitted();
        rows.forEach(row -> out.write(lines(row, fitted)));
    }

    @Override
    public String toString() {
        int[] fitted = fitted();
        return rows.stream().map(row -> lines(row, fitted)).collect(joining());
    }

    /** The widest columns give way until the table fits the page. */
    private int[] fitted() {
        int[] fitted = widths.clone();
        int most = Math.min(Prose.COLUMNS, IntStream.of(widths).max().orElse(0));
        while (most > LEAST_WIDTH
                && IntStream.of(fitted)
                                .map(width -> width == 0 ? 0 : width + GAP.length())
                                .sum()
                        > Prose.COLUMNS + GAP.length()) {
            int limit = most--;
            Arrays.setAll(fitted, i -> Math.min(widths[i], limit));
        }
        return fitted;
    }

    /** A cell that is too wide goes on in the next line. */
    private String lines(String[] row, int[] fitted) {
        StringBuilder line = new StringBuilder();
        String[] rest = new String[row.length];
        for (int i = 0; i < row.length; i++) {
            String[] parts = row[i].length() <= fitted[i]
                    ? new String[] {row[i]}
                    : WordUtils.wrap(row[i], fitted[i], "\n", true).split("\n", 2);
            rest[i] = parts.length > 1
                    ? row[i].substring(row[i].indexOf(parts[0]) + parts[0].length())
                            .strip()
                    : "";
            line.append(
                            numeric[i]
                                    ? StringUtils.leftPad(parts[0], fitted[i])
                                    : StringUtils.rightPad(parts[0], fitted[i]))
                    .append(fitted[i] == 0 ? "" : GAP);
        }
        return line.toString().stripTrailing() + "\n" + (StringUtils.isAllEmpty(rest) ? "" : lines(rest, fitted));
    }
}
