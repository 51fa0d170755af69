package org.collsim.site.shell;

import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;

/** Finds where quotes and substitutions end. */
final class Quoting {
    /** The script cannot be followed past this point. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreadable(String why) {
            super(why, null, false, false);
        }
    }

    private Quoting() {}

    /** The index after the character at {@code at}, or after the construct that it opens. */
    static int skip(String text, int at, boolean quoted, int depth) {
        char first = text.charAt(at);
        char second = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
        if (first == '\\') {
            return Math.min(text.length(), at + 2);
        } else if (first == '$' && (second == '(' || second == '{' || (second == '\'' && !quoted))) {
            return closing(text, at + 2, second == '(' ? ')' : second == '{' ? '}' : second, depth);
        } else if (first == '\'' && !quoted) {
            int end = text.indexOf('\'', at + 1);
            return end < 0 ? closing(text, text.length(), first, depth) : end + 1;
        }
        return first == '"' || first == '`' ? closing(text, at + 1, first, depth) : at + 1;
    }

    /** The index after the {@code close} that ends what starts at {@code from}. */
    static int closing(String text, int from, char close, int depth) {
        requireShallow(depth);
        for (int at = from; at < text.length(); ) {
            char next = text.charAt(at);
            if (next == close) {
                return at + 1;
            } else if (close == '`' || close == '\'') {
                at += next == '\\' ? 2 : 1;
            } else if (close == ')' && next == '#' && Character.isWhitespace(text.charAt(at - 1))) {
                at = lineEnd(text, at);
            } else {
                at = close == ')' && next == '('
                        ? closing(text, at + 1, close, depth + 1)
                        : skip(text, at, close == '"', depth + 1);
            }
        }
        throw new Unreadable("a " + close + " is missing");
    }

    static int lineEnd(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    static void requireShallow(int depth) {
        if (depth > InputFiles.MAX_NESTING) {
            throw new InputException("nested deeper than the limit of " + InputFiles.MAX_NESTING);
        }
    }
}
