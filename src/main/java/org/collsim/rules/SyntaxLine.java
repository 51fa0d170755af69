package org.collsim.rules;

/** A line, from 1, in its parts: indentation, values, comment and line end. */
public record SyntaxLine(RuleText text, int number) {
    /** The line that holds an offset. */
    public static SyntaxLine at(RuleText text, int offset) {
        return new SyntaxLine(text, text.line(offset));
    }

    public int start() {
        return text.lineStart(number);
    }

    /** Before the line end. */
    public int end() {
        return text.lineEnd(number);
    }

    /** The offset of the {@code #}, or else {@link #end()}. */
    public int commentStart() {
        return text.commentStart(number);
    }

    public String indent() {
        int end = start();
        while (text.byteAt(end) == ' ' || text.byteAt(end) == '\t') {
            end++;
        }
        return text.slice(start(), end);
    }

    /** What follows the {@code #}. */
    public String comment() {
        return commentStart() == end()
                ? ""
                : text.slice(commentStart() + 1, end()).strip();
    }

    /** Whether it holds a comment and nothing else. */
    public boolean isComment() {
        return commentStart() < end() && endsAt(start());
    }

    /** Whether it begins with a number or a name. The version header is neither. */
    public boolean opensWithValue() {
        return Character.isLetterOrDigit(text.byteAt(start() + indent().length())) && !isVersionHeader();
    }

    public boolean isVersionHeader() {
        return number == 1 && text.slice(0, Math.min(end(), 5)).equals("rule-");
    }

    /** The offset after the last number and its unit, or the start. Tuned skips the rest, however it is marked. */
    public int numbersEnd() {
        int end = commentStart();
        while (end > start() && !Character.isDigit(text.byteAt(end - 1))) {
            end--;
        }
        while (end > start() && text.byteAt(end) < 0x80 && Character.isLetter(text.byteAt(end))) {
            end++;
        }
        return end;
    }

    /** Whether only blanks and a comment follow an offset. */
    public boolean endsAt(int offset) {
        int at = offset;
        while (at < commentStart() && text.byteAt(at) <= ' ') {
            at++;
        }
        return at >= commentStart();
    }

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
}
