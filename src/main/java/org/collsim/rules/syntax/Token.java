package org.collsim.rules.syntax;

/**
 * A number or a word, from one offset up to another.
 *
 * @param word empty for a number
 */
public record Token(long value, int from, int to, String word) {
    public Token(long value, int from, int to) {
        this(value, from, to, "");
    }

    public boolean isNumber() {
        return word.isEmpty();
    }

    public Edit replaceWith(Object other) {
        return new Edit(from, to, other.toString());
    }
}
