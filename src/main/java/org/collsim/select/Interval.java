package org.collsim.select;

import org.collsim.rules.Partition;

/** Whole numbers from {@code min} to {@code max}, both included. It is empty if they cross. */
public record Interval(long min, long max) {
    /** From 0 without end. */
    public static final Interval ALL = new Interval(0, Long.MAX_VALUE);

    public static Interval from(long min) {
        return new Interval(min, Long.MAX_VALUE);
    }

    public static Interval upTo(long max) {
        return new Interval(0, max);
    }

    public static Interval of(long only) {
        return new Interval(only, only);
    }

    /** A piece of a partition, cut off at the largest signed number. */
    public static Interval ofPiece(Partition partition, int piece) {
        long first = partition.first(piece);
        long last = partition.last(piece);
        return first < 0 ? upTo(-1) : new Interval(first, last < 0 ? Long.MAX_VALUE : last);
    }

    public boolean isEmpty() {
        return min > max;
    }

    public boolean contains(long value) {
        return min <= value && value <= max;
    }

    /** The values of a factor for which its product with the divisor lies in this interval. */
    public Interval dividedBy(long divisor) {
        return new Interval(-Math.floorDiv(-min, divisor), max == Long.MAX_VALUE ? max : Math.floorDiv(max, divisor));
    }

    public Interval intersect(Interval other) {
        return new Interval(/* min= */ Math.max(min, other.min), /* max= */ Math.min(max, other.max));
    }
}
