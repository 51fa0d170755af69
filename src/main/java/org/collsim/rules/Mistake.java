package org.collsim.rules;

import java.util.List;

/**
 * A place where a rule file does not say to Open MPI what it says to a person.
 *
 * @param fix the edits that fix it; none if it has no single clear meaning
 */
public record Mistake(Kind kind, int offset, String message, String remedy, List<Edit> fix) {

    /** What went wrong. */
    public enum Kind {
        /** The file is not a classic tuned file at all. */
        FOREIGN,
        JSON_ON_OLD_RELEASE,
        VERSION_HEADER,
        /** A count promises more than the file holds, and the file ends there. */
        ENDS_EARLY,
        /** A value that the reader refuses. */
        REFUSED_VALUE,
        FIRST_RULE_NOT_ZERO,
        /** Numbers are gained or lost, so all later ones land in the wrong place. */
        SHIFT,
        /** The reader stops before these lines. */
        UNREAD,
        /** One number gets another value. */
        SUFFIX_OR_OCTAL,
        TRUNCATED,
        /** Text that is skipped, and looks as if it were meant to count. */
        IGNORED_TEXT;

        /** Whether it spoils the reading of what follows. */
        public boolean derails() {
            return switch (this) {
                case UNREAD, SUFFIX_OR_OCTAL, TRUNCATED, IGNORED_TEXT -> false;
                default -> true;
            };
        }
    }

    public Mistake {
        fix = List.copyOf(fix);
    }

    public Mistake(Kind kind, int offset, String message, String remedy, Edit... fix) {
        this(kind, offset, message, remedy, List.of(fix));
    }

    public Mistake withoutFix() {
        return new Mistake(kind, offset, message, remedy);
    }

    /** Whether what follows it is misread, or not read at all. */
    public boolean losesRules() {
        return kind.derails() || kind == Kind.UNREAD;
    }
}
