package org.collsim.rules;

/**
 * Why a rule file does not load. The offset is where Open MPI's reader gives up, which is often well after the
 * mistake; {@link org.collsim.rules.outline.Outline} finds that.
 */
public record Rejection(Cause cause, int offset, String message, Crash crash) {

    /** What the reader objects to. */
    public enum Cause {
        UNREADABLE,
        ENDS_EARLY,
        NEGATIVE,
        TOO_MANY_COLLECTIVES,
        UNKNOWN_COLLECTIVE,
        FIRST_RULE_NOT_ZERO,
        COUNT_TOO_LARGE,
        JSON_STRUCTURE,
        /** In han's file: a collective, level, component or algorithm. */
        UNKNOWN_WORD
    }

    /** Whether the process dies in {@code MPI_Init}, where it would otherwise go on without the file. */
    public enum Crash {
        NO,
        POSSIBLY,
        YES
    }

    Rejection(Cause cause, int offset, String message) {
        this(cause, offset, message, Crash.NO);
    }
}
