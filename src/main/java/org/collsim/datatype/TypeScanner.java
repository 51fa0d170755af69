package org.collsim.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.commons.lang3.Strings;
import org.collsim.io.InputException;

/** The tokens of a type expression. White space between them and letter case do not matter. */
final class TypeScanner {
    private static final int EXCERPT_CHARS = 24;

    private final String text;
    private int next;

    TypeScanner(String text) {
        this.text = text;
    }

    /** Where the next token starts. */
    int position() {
        return skip(Character::isWhitespace);
    }

    /** Passes over the characters of one kind, and returns where they end. */
    private int skip(IntPredicate kind) {
        while (next < text.length() && kind.test(text.charAt(next))) {
            next++;
        }
        return next;
    }

    boolean accept(char symbol) {
        boolean found = position() < text.length() && text.charAt(next) == symbol;
        if (found) {
            next++;
        }
        return found;
    }

    TypeScanner expect(char symbol) {
        if (!accept(symbol)) {
            throw error(next, "expected '" + symbol + "'");
        }
        return this;
    }

    void expectEnd() {
        if (position() < text.length()) {
            throw error(next, "expected the end of the type");
        }
    }

    /** A name in lower case, without any {@code MPI_} in front. */
    String name(String what) {
        int start = position();
        if (skip(c -> Character.isLetterOrDigit(c) || c == '_') == start) {
            throw error(start, "expected " + what);
        }
        return Strings.CS.removeStart(text.substring(start, next).toLowerCase(Locale.ROOT), "mpi_");
    }

    long number(String what) {
        int start = position();
        int digits = accept('-') || accept('+') ? next : start;
        if (skip(c -> c >= '0' && c <= '9') == digits) {
            throw error(start, "expected " + what);
        }
        try {
            return Long.parseLong(text, start, next, 10);
        } catch (NumberFormatException tooLong) {
            throw error(start, "this number overflows 64 bits");
        }
    }

    long count(String what) {
        int start = position();
        long count = number(what);
        if (count < 0) {
            throw error(start, "expected " + what + ", which cannot be negative");
        }
        return count;
    }

    InputException error(int position, String problem) {
        int end = Math.min(text.length(), position + EXCERPT_CHARS);
        String place = position == text.length()
                ? "at its end"
                : "at \"" + text.substring(position, end).replaceAll("\\s", " ")
                        + (end < text.length() ? "...\"" : "\"");
        return new InputException("datatype, column " + (position + 1) + ", " + place + ": " + problem);
    }

    /** Items in brackets, with commas between them. */
    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        if (!expect('[').accept(']')) {
            do {
                items.add(item.get());
            } while (accept(','));
            if (!accept(']')) {
                throw error(next, "expected ',' or ']'");
            }
        }
        return items;
    }
}
