package org.collsim.rules;

import org.collsim.catalogue.TunedAlgorithm.Knob;

/**
 * One message-size rule, with the values that Open MPI stores. Sizes are unsigned.
 *
 * @param maxBytes the last size it covers; a classic rule names none, and has {@link #NO_END}
 * @param algorithm 0 passes the decision on; the id need not exist
 * @param maxRequests {@link #NO_FIFTH_COLUMN} for a classic rule that has four
 * @param offset where it starts in the file
 */
public record Rule(
        long minBytes, long maxBytes, int algorithm, int fanout, int segmentBytes, long maxRequests, int offset) {
    public static final long NO_END = -1;
    public static final long NO_FIFTH_COLUMN = Long.MIN_VALUE;

    /** A column's value; 0 for a fifth column that is not there. */
    public long column(Knob knob) {
        return switch (knob) {
            case FANOUT -> fanout;
            case SEGMENT_SIZE -> segmentBytes;
            case MAX_REQUESTS -> maxRequests == NO_FIFTH_COLUMN ? 0 : maxRequests;
        };
    }

    /** Whether all but the sizes are the same. */
    public boolean sameChoiceAs(Rule other) {
        return algorithm == other.algorithm
                && fanout == other.fanout
                && segmentBytes == other.segmentBytes
                && maxRequests == other.maxRequests;
    }
}
