package org.collsim.check;

import org.collsim.mca.Setting;
import org.collsim.rules.RuleText;

/**
 * What a finding points at.
 *
 * @param file a file's name, or words such as {@code --mca} if {@code line} is 0
 * @param line from 1; 0 if it is not in a file
 * @param column from 1, in characters
 * @param source the line's text, or the part of a long one around the column
 * @param caret the index in {@code source} of the column
 */
public record Place(String file, int line, int column, String source, int caret) {
    private static final int BEFORE_BYTES = 60;
    private static final int SHOWN_BYTES = 110;

    /** Longer lines are not decoded to count their characters. */
    private static final int DECODED_BYTES = 4096;

    static Place of(RuleText text, int offset) {
        if (text.length() == 0) {
            return new Place(text.name(), 1, 1, "", 0);
        }
        int line = text.line(offset);
        int start = text.lineStart(line);
        int end = text.lineEnd(line);
        int at = Math.min(offset, end);
        int from = at - start > BEFORE_BYTES ? at - BEFORE_BYTES / 2 : start;
        int column = 1
                + (at - start > DECODED_BYTES
                        ? at - start
                        : text.slice(start, at).length());
        return new Place(
                text.name(),
                line,
                column,
                text.slice(from, Math.min(end, from + SHOWN_BYTES)),
                text.slice(from, at).length());
    }

    static Place of(Setting setting) {
        return new Place(
                setting.file().isEmpty() ? setting.source().toString() : setting.file(),
                setting.line(),
                1,
                setting.name() + " = " + setting.value(),
                0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
