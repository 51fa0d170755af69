package org.collsim.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.jspecify.annotations.Nullable;

/** The bytes of a rule file, which each release reads in its own way. Positions in it are byte offsets. Immutable. */
public final class RuleText {
    private final String name;
    final byte[] bytes;

    /** Built when a position is first reported, which most runs never need. */
    private volatile int @Nullable [] lineStarts;

    private volatile int @Nullable [] commentStarts;

    private RuleText(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    /** Reads a file; it is an {@link InputException} if that fails. */
    public static RuleText read(Path file) {
        try {
            return new RuleText(file.toString(), InputFiles.bytes(file));
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    public static RuleText of(String name, byte[] bytes) {
        return new RuleText(name, bytes.clone());
    }

    public static RuleText of(String name, String text) {
        return new RuleText(name, text.getBytes(UTF_8));
    }

    public String name() {
        return name;
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public int length() {
        return bytes.length;
    }

    /** The byte at an offset, from 0 to 255, or -1 past the end. */
    public int byteAt(int offset) {
        return offset < bytes.length ? bytes[offset] & 0xff : -1;
    }

    /** One character for each byte, so that an index is an offset. */
    public String latin1() {
        return new String(bytes, ISO_8859_1);
    }

    public String slice(int from, int to) {
        return new String(bytes, from, to - from, UTF_8);
    }

    /** The line of an offset, from 1. The end of the file belongs to its last line. */
    public int line(int offset) {
        int found = Arrays.binarySearch(lineStarts(), offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public int lineCount() {
        return lineStarts().length;
    }

    public int lineStart(int line) {
        return lineStarts()[line - 1];
    }

    /** The offset just after a line's text, before its line end. */
    public int lineEnd(int line) {
        int end = line < lineCount() ? lineStart(line + 1) : bytes.length;
        while (end > lineStart(line) && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            end--;
        }
        return end;
    }

    /** The offset of a line's first {@code #}, or else its {@link #lineEnd}. */
    public int commentStart(int line) {
        int[] starts = commentStarts;
        if (starts == null) {
            starts = new int[lineCount()];
            for (int i = 0; i < starts.length; i++) {
                int at = lineStart(i + 1);
                for (int end = lineEnd(i + 1); at < end && bytes[at] != '#'; ) {
                    at++;
                }
                starts[i] = at;
            }
            commentStarts = starts;
        }
        return starts[line - 1];
    }

    /** CR LF if the first line ends so, else LF. */
    public String lineEndStyle() {
        return byteAt(lineEnd(1)) == '\r' ? "\r\n" : "\n";
    }

    /** The text of the line that holds an offset, without its line end. */
    public String lineText(int offset) {
        int line = line(offset);
        return slice(lineStart(line), lineEnd(line));
    }

    /** {@code name:line}. */
    public String place(int offset) {
        return name + ":" + line(offset);
    }

    @Override
    public String toString() {
        return slice(0, bytes.length);
    }

    private int[] lineStarts() {
        int[] starts = lineStarts;
        if (starts == null) {
            starts = IntStream.range(0, Math.max(1, bytes.length))
                    .filter(at -> at == 0 || bytes[at - 1] == '\n')
                    .toArray();
            lineStarts = starts;
        }
        return starts;
    }
}
