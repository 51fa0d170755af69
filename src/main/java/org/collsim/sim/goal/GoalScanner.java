package org.collsim.sim.goal;

import java.io.IOException;
import java.io.Reader;
import org.collsim.io.InputException;
import org.collsim.io.Words;

/** Cuts GOAL text into words and the marks {@code : { }}, without making a string of each: files reach gigabytes. */
final class GoalScanner {
    private static final int LONGEST_WORD = 256;
    private static final int END = -1;

    private final String file;
    private final Reader in;
    private final char[] buffer = new char[1 << 16];
    private final char[] word = new char[LONGEST_WORD];
    private int position;
    private int limit;
    private int length;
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

    /** Passes over the next word if it is the given lower-case one, in any letter case. */
    boolean accept(String keyword) throws IOException {
        if (length != keyword.length()) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (word[i] != keyword.charAt(i) && Character.toLowerCase(word[i]) != keyword.charAt(i)) {
                return false;
            }
        }
        advance();
        return true;
    }

    void expect(String keyword) throws IOException {
        if (!accept(keyword)) {
            throw expected("'" + keyword + "'");
        }
    }

    String label() throws IOException {
        if (atEnd() || !Character.isLetterOrDigit(word[0])) {
            throw expected("a label, an operation or '}'");
        }
        String label = new String(word, 0, length);
        advance();
        return label;
    }

    /** A message's size, such as {@code 1024b}. */
    long bytes() throws IOException {
        boolean suffixed = length > 1 && Character.toLowerCase(word[length - 1]) == 'b';
        return number(suffixed ? length - 1 : length, "a size in bytes", 0, Long.MAX_VALUE);
    }

    long number(String what, long least, long most) throws IOException {
        return number(length, what, least, most);
    }

    private long number(int end, String what, long least, long most) throws IOException {
        int start = end > 0 && word[0] == '-' ? 1 : 0;
        boolean valid = end > start && end <= 18;
        long value = 0;
        for (int i = start; valid && i < end; i++) {
            valid = word[i] >= '0' && word[i] <= '9';
            value = 10 * value + (word[i] - '0');
        }
        value = start == 0 ? value : -value;
        if (!valid || value < least || value > most) {
            throw expected(most == Long.MAX_VALUE ? what : what + " from " + least + " to " + most);
        }
        advance();
        return value;
    }

    /** A complaint about the next word. */
    InputException expected(String what) {
        String found = atEnd() ? "the end of the file" : "'" + Words.printable(new String(word, 0, length)) + "'";
        return InputException.at(file, atEnd() ? previousLine : wordLine, "expected " + what + ", but found " + found);
    }

    /** A complaint about the word just passed. */
    InputException error(String message) {
        return InputException.at(file, previousLine, message);
    }

    private void advance() throws IOException {
        previousLine = wordLine;
        length = 0;
        int next = skipBlanks();
        wordLine = line;
        if (isMark(next)) {
            word[length++] = buffer[position++];
            return;
        }
        while (next > ' ' && !isMark(next) && next != '/' && next != '#') {
            if (length == LONGEST_WORD) {
                throw InputException.at(file, line, "a word is longer than " + LONGEST_WORD + " characters");
            }
            word[length++] = buffer[position++];
            next = peek();
        }
    }

    private int skipBlanks() throws IOException {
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
        return next;
    }

    private void skipBlockComment() throws IOException {
        long start = line;
        if (take() != '*') {
            throw InputException.at(file, start, "a comment starts with // or /*");
        }
        for (int taken = take(); taken != '*' || peek() != '/'; taken = take()) {
            if (taken == END) {
                throw InputException.at(file, start, "this comment never ends");
            }
        }
        take();
    }

    private static boolean isMark(int character) {
        return character == ':' || character == '{' || character == '}';
    }

    private int take() throws IOException {
        int taken = peek();
        position++;
        if (taken == '\n' || (taken == '\r' && peek() != '\n')) {
            line++;
        }
        return taken;
    }

    private int peek() throws IOException {
        if (position >= limit) {
            limit = in.read(buffer);
            position = 0;
            if (limit < 0) {
                return END;
            }
        }
        return buffer[position];
    }
}
