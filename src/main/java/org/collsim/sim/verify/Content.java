package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a run of bytes is, as one {@code long}: a marker, or the ranks that a reduction has combined. Nearly all of those
 * are arcs of the ring of ranks, which the number spells out; the others are numbered as they turn up.
 */
final class Content {
    /** Data that no reduction has touched. */
    static final long RAW = -1;

    /** Memory that nothing has written. */
    static final long UNSET = -2;

    /** A reduction of unset memory, or of elements from different places of the vector. */
    static final long GARBAGE = -3;

    private static final long FIRST_NUMBERED = -4;

    private final int size;
    private final boolean commutative;
    private final List<Contributors> numbered = new ArrayList<>();
    private final Map<Contributors, Long> numbers = new HashMap<>();

    Content(int size, boolean commutative) {
        this.size = size;
        this.commutative = commutative;
    }

    /** So many ranks from the first on, in that order, going on with rank 0 after the last. */
    static long arc(int first, int ranks) {
        return (long) first << Integer.SIZE | ranks;
    }

    static boolean isMarker(long contents) {
        return contents < 0 && contents > FIRST_NUMBERED;
    }

    /** {@code front op back}, of two that are not markers. */
    long combine(long front, long back) {
        if (continues(front, back)) {
            return joined(front, back);
        }
        if (commutative && continues(back, front)) {
            return joined(back, front);
        }
        Contributors left = contributors(front);
        Contributors combined = commutative ? left.plus(contributors(back)) : left.then(contributors(back));
        if (combined.isOneRun()) {
            return arc(combined.first(), combined.last() - combined.first() + 1);
        }
        return numbers.computeIfAbsent(combined, unknown -> {
            numbered.add(unknown);
            return FIRST_NUMBERED - (numbered.size() - 1);
        });
    }

    Contributors contributors(long contents) {
        if (contents < 0) {
            return numbered.get((int) (FIRST_NUMBERED - contents));
        }
        int last = first(contents) + length(contents) - 1;
        Contributors upToEnd = Contributors.ranks(first(contents), Math.min(last, size - 1));
        if (last < size) {
            return upToEnd;
        }
        Contributors wrapped = Contributors.ranks(0, last - size);
        return commutative ? upToEnd.plus(wrapped) : upToEnd.then(wrapped);
    }

    private boolean continues(long front, long back) {
        int next = first(front) + length(front);
        return front >= 0
                && back >= 0
                && length(front) + length(back) <= size
                && (next == first(back) || next - size == first(back));
    }

    private long joined(long front, long back) {
        int ranks = length(front) + length(back);
        return arc(commutative && ranks == size ? 0 : first(front), ranks);
    }

    private static int first(long arc) {
        return (int) (arc >> Integer.SIZE);
    }

    private static int length(long arc) {
        return (int) arc;
    }
}
