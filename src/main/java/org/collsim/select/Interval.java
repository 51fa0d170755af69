package org.collsim.select;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.collsim.rules.Partition;

/** Whole numbers from {@code min} to {@code max}, both included. It is empty if they cross. */
public record Interval(long min, long max) {
    /** From 0 without end. */
    public static final Interval ALL = new Interval(0, Long.MAX_VALUE);

    /** The sizes of the communicators that tuned serves. */
    public static final Interval ANY_RANKS = new Interval(2, Integer.MAX_VALUE);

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

    /** Whether it holds exactly one number. */
    public boolean isSingle() {
        return min == max;
    }

    public boolean isEndless() {
        return max == Long.MAX_VALUE;
    }

    /** Whether it goes up to the largest {@code int}, and so has no end as a range of ranks or counts. */
    public boolean reachesIntLimit() {
        return max >= Integer.MAX_VALUE;
    }

    public boolean contains(long value) {
        return min <= value && value <= max;
    }

    /** The values of a factor for which its product with the divisor lies in this interval. */
    public Interval dividedBy(long divisor) {
        return new Interval(Math.ceilDiv(min, divisor), max == Long.MAX_VALUE ? max : Math.floorDiv(max, divisor));
    }

    public Interval intersect(Interval other) {
        return new Interval(/* min= */ Math.max(min, other.min), /* max= */ Math.min(max, other.max));
    }

    /** The smallest interval that holds both. */
    public Interval hull(Interval other) {
        return new Interval(/* min= */ Math.min(min, other.min), /* max= */ Math.max(max, other.max));
    }

    /** A range of ranks inside which nothing begins or ends, with the things that cover it in their given order. */
    public record RankBand<T>(Interval ranks, List<T> things) {
        /** Cuts a range of ranks wherever one of the things begins or ends. */
        public static <T> List<RankBand<T>> cut(Interval whole, List<T> things, Function<T, Interval> ranksOf) {
            long[] ends = new long[2 * things.size() + 2];
            ends[0] = whole.min();
            ends[1] = whole.max() + 1;
            int count = 2;
            for (T thing : things) {
                Interval ranks = ranksOf.apply(thing).intersect(whole);
                if (!ranks.isEmpty() && (ranks.min() != ends[count - 2] || ranks.max() + 1 != ends[count - 1])) {
                    ends[count++] = ranks.min();
                    ends[count++] = ranks.max() + 1;
                }
            }
            Arrays.sort(ends, 0, count);
            int cuts = 1;
            for (int i = 1; i < count; i++) {
                if (ends[i] != ends[cuts - 1]) {
                    ends[cuts++] = ends[i];
                }
            }
            List<RankBand<T>> bands = new ArrayList<>();
            for (int i = 1; i < cuts; i++) {
                bands.add(new RankBand<>(new Interval(ends[i - 1], ends[i] - 1), new ArrayList<>()));
            }
            for (T thing : things) {
                Interval ranks = ranksOf.apply(thing).intersect(whole);
                if (!ranks.isEmpty()) {
                    for (int i = Arrays.binarySearch(ends, 0, cuts, ranks.min()); ends[i] <= ranks.max(); i++) {
                        bands.get(i).things.add(thing);
                    }
                }
            }
            return bands;
        }
    }

    /** The sizes from 0 up, on which values are painted over one another. */
    public static final class IntervalMap<T> {
        /** A stretch of sizes with one value. */
        public record Stretch<T>(Interval sizes, T value) {}

        private final TreeMap<Long, T> byStart = new TreeMap<>();

        public IntervalMap(T background) {
            byStart.put(0L, background);
        }

        public void paint(Interval sizes, T value) {
            if (sizes.isEmpty()) {
                return;
            }
            if (sizes.max() < Long.MAX_VALUE) {
                byStart.put(sizes.max() + 1, at(sizes.max() + 1));
            }
            byStart.subMap(sizes.min(), false, sizes.max(), true).clear();
            byStart.put(sizes.min(), value);
        }

        private T at(long size) {
            return requireNonNull(byStart.floorEntry(size)).getValue();
        }

        /** A range of sizes in ascending order, with equal neighbours joined. */
        public List<Stretch<T>> stretches(Interval sizes) {
            List<Stretch<T>> stretches = new ArrayList<>();
            long start = sizes.min();
            T value = at(start);
            for (Map.Entry<Long, T> next :
                    byStart.subMap(start, false, sizes.max(), true).entrySet()) {
                if (!Objects.equals(next.getValue(), value)) {
                    stretches.add(new Stretch<>(new Interval(start, next.getKey() - 1), value));
                    start = next.getKey();
                    value = next.getValue();
                }
            }
            stretches.add(new Stretch<>(new Interval(start, sizes.max()), value));
            return stretches;
        }
    }
}
