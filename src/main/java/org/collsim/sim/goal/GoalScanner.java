package org.collsim.sim.goal;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** Cuts GOAL text into words and the marks {@code : { }}, without making a string of each: files reach gigabytes. */
final class GoalScanner {
    private static final int LONGEST_WORD = 256;
    private static final int LONGEST_CODED = 9;
    private static final int CAPACITY = 1 << 16;
    private static final int END = -1;

    private final String file;
    private final Reader in;

    /** A blank follows the last character, so that a word ends there. */
    private final char[] buffer = new char[CAPACITY + 1];

    private int position;
    private int limit;
    private boolean drained;

    /** Where the next word lies in the buffer. */
    private int start;

    private int length;

    /** Its {@link #code} as it is and in lower case, or 0. */
    private long code;

    private long lowerCode;
    private final List<String> longLabels = new ArrayList<>();
    private Map<String, Long> longLabelCodes = new HashMap<>();
    private long line = 1;
    private long wordLine = 1;
    private long previousLine = 1;

    GoalScanner(String file, Reader in) throws IOException {
        this.file = file;
        this.in = in;
        advance();
    }

    boolean atEnd() {
        return length == 0;
    }

    /** A word of up to nine ASCII characters as a number. */
    static long code(String word) {
        return word.chars().asLongStream().reduce(0, (code, character) -> code << 7 | character);
    }

    /** The word that a code stands for. */
    String text(long code) {
        return code < 0 ? longLabels.get((int) ~code) : code == 0 ? "" : text(code >>> 7) + (char) (code & 127);
    }

    /** Passes over the next word if it is the lower-case one of that {@link #code}, in any letter case. */
    boolean accept(long keyword) throws IOException {
        if (lowerCode != keyword) {
            return false;
        }
        advance();
        return true;
    }

    void expect(long keyword) throws IOException {
        if (!accept(keyword)) {
            throw expected("'" + text(keyword) + "'");
        }
    }

    /** A label's {@link #code}, or for one that has none a negative number. */
    long label() throws IOException {
        if (atEnd() || !Character.isLetterOrDigit(letter(0))) {
            throw expected("a label, an operation or '}'");
        }
        long label = code != 0
                ? code
                : longLabelCodes.computeIfAbsent(new String(buffer, start, length), word -> {
                    longLabels.add(word);
                    return (long) -longLabels.size();
                });
        advance();
        return label;
    }

    /** Frees the codes of the labels so far. */
    void forgetLabels() {
        longLabels.clear();
        longLabelCodes = new HashMap<>();
    }

    /** A message's size, such as {@code 1024b}. */
    long bytes() throws IOException {
        boolean suffixed = length > 1 && Character.toLowerCase(letter(length - 1)) == 'b';
        return number(suffixed ? length - 1 : length, "a size in bytes", 0, Long.MAX_VALUE);
    }

    long number(String what, long least, long most) throws IOException {
        return number(length, what, least, most);
    }

    private long number(int end, String what, long least, long most) throws IOException {
        int sign = end > 0 && letter(0) == '-' ? 1 : 0;
        boolean valid = end > sign && end <= 18;
        long value = 0;
        for (int i = sign; valid && i < end; i++) {
            valid = letter(i) >= '0' && letter(i) <= '9';
            value = 10 * value + (letter(i) - '0');
        }
        value = sign == 0 ? value : -value;
        if (!valid || value < least || value > most) {
            throw expected(most == Long.MAX_VALUE ? what : what + " from " + least + " to " + most);
        }
        advance();
        return value;
    }

    /** A complaint about the next word. */
    InputException expected(String what) {
        String found = atEnd() ? "the end of the file" : "'" + Words.printable(new String(buffer, start, length)) + "'";
        return InputException.at(file, atEnd() ? previousLine : wordLine, "expected " + what + ", but found " + found);
    }

    /** A complaint about the word just passed. */
    InputException error(String message) {
        return InputException.at(file, previousLine, message);
    }

    private char letter(int index) {
        return buffer[start + index];
    }

    /** Words are read where they lie, so the buffer is topped up whenever one might cross its end. */
    private void advance() throws IOException {
        previousLine = wordLine;
        int at = position;
        if (at < limit && (buffer[at] == ' ' || buffer[at] == '\n')) {
            line += buffer[at++] == '\n' ? 1 : 0;
        }
        // Most words follow a single blank; anything else takes the long way.
        if (limit - at <= LONGEST_WORD || buffer[at] <= '/') {
            position = at;
            skipBlanks();
            at = position;
        }
        wordLine = line;
        start = at;
        char[] text = buffer;
        long packed = 0;
        int any = 0;
        int all = ' ';
        for (char next = text[at]; !endsWord(next); next = text[++at]) {
            packed = packed << 7 | next;
            any |= next;
            all &= next;
        }
        if (at == start && at < limit) {
            packed = text[at++];
        }
        position = at;
        length = at - start;
        code = length <= LONGEST_CODED && any < 128 ? packed : 0;
        lowerCode = all != 0 || code == 0 ? code : lowerCase();
        if (length > LONGEST_WORD) {
            throw InputException.at(file, line, "a word is longer than " + LONGEST_WORD + " characters");
        }
    }

    private long lowerCase() {
        long lower = 0;
        for (int i = 0; i < length; i++) {
            lower = lower << 7 | Character.toLowerCase(letter(i));
        }
        return lower;
    }

    private static boolean endsWord(char character) {
        return character <= ':'
                ? character <= ' ' || character == ':' || character == '/' || character == '#'
                : character == '{' || character == '}';
    }

    private void skipBlanks() throws IOException {
        int next = peek();
        while (next != END && (next <= ' ' || next == '/' || next == '#')) {
            take();
            if (next == '#' || (next == '/' && peek() == '/')) {
                while (peek() != END && peek() != '\n' && peek() != '\r') {
                    take();
                }
            } else if (next == '/') {
                skipBlockComment();
            }
            next = peek();
        }
    }

    private void skipBlockComment() throws IOException {
        long first = line;
        if (take() != '*') {
            throw InputException.at(file, first, "a comment starts with // or /*");
        }
        for (int taken = take(); taken != '*' || peek() != '/'; taken = take()) {
            if (taken == END) {
                throw InputException.at(file, first, "this comment never ends");
            }
        }
        take();
    }

    private int take() throws IOException {
        int taken = peek();
        position += taken == END ? 0 : 1;
        if (taken == '\n' || (taken == '\r' && peek() != '\n')) {
            line++;
        }
        return taken;
    }

    private int peek() throws IOException {
        if (limit - position <= LONGEST_WORD && !drained) {
            int kept = limit - position;
            System.arraycopy(buffer, position, buffer, 0, kept);
            position = 0;
            limit = kept + IOUtils.read(in, buffer, kept, CAPACITY - kept);
            drained = limit < CAPACITY;
            buffer[limit] = ' ';
        }
        return position < limit ? buffer[position] : END;
    }
}
