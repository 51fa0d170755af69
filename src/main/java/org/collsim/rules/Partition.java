package org.collsim.rules;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Cuts the unsigned 64-bit numbers into pieces and says which entry of a list, if any, each piece belongs to. Both ways
 * in which Open MPI searches its lists come down to one of these, so that a lookup is a binary search.
 */
public final class Partition {
    public static final int NO_ENTRY = -1;

    /** Ascending as unsigned numbers, from 0. */
    private final long[] starts;

    private final int[] entries;

    /** How many pieces start below 2^63. */
    private final int signedPieces;

    private Partition(long[] starts, int[] entries, int pieces) {
        this.starts = Arrays.copyOf(starts, pieces);
        this.entries = Arrays.copyOf(entries, pieces);
        int signed = pieces;
        while (starts[signed - 1] < 0) {
            signed--;
        }
        signedPieces = signed;
    }

    /**
     * The walk of releases up to 5.0: stop at the first threshold above the key and take the last one passed, or the
     * first if none was.
     */
    public static Partition ofWalk(long[] thresholds) {
        long[] starts = new long[thresholds.length + 1];
        int[] entries = new int[starts.length];
        entries[0] = NO_ENTRY;
        int last = 0;
        long highest = 0;
        for (int i = 0; i < thresholds.length; i++) {
            highest = Math.max(highest, thresholds[i]);
            last += i > 0 && highest > starts[last] ? 1 : 0;
            starts[last] = i == 0 ? 0 : highest;
            entries[last] = i;
        }
        return new Partition(starts, entries, last + 1);
    }

    /** The search of 6.0: the first entry whose range holds the key. Bounds are unsigned and included. */
    public static Partition ofFirstMatch(long[] mins, long[] maxes) {
        long[] cuts = new long[2 * mins.length + 1];
        Integer[] byMin = new Integer[mins.length];
        for (int i = 0; i < mins.length; i++) {
            cuts[2 * i] = mins[i];
            cuts[2 * i + 1] = maxes[i] + 1;
            byMin[i] = i;
        }
        Arrays.setAll(cuts, i -> cuts[i] ^ Long.MIN_VALUE); // sorts as unsigned
        Arrays.sort(cuts);
        Arrays.sort(byMin, (a, b) -> Long.compareUnsigned(mins[a], mins[b]));

        long[] starts = new long[cuts.length];
        int[] entries = new int[cuts.length];
        int pieces = 0;
        int opened = 0;
        PriorityQueue<Integer> open = new PriorityQueue<>();
        for (long flipped : cuts) {
            long cut = flipped ^ Long.MIN_VALUE;
            while (opened < byMin.length && Long.compareUnsigned(mins[byMin[opened]], cut) <= 0) {
                open.add(byMin[opened++]);
            }
            while (!open.isEmpty() && Long.compareUnsigned(maxes[open.element()], cut) < 0) {
                open.remove();
            }
            int entry = open.isEmpty() ? NO_ENTRY : open.element();
            if (pieces == 0 || entries[pieces - 1] != entry) {
                starts[pieces] = cut;
                entries[pieces++] = entry;
            }
        }
        return new Partition(starts, entries, pieces);
    }

    /** The piece that holds an unsigned key. */
    public int pieceOf(long key) {
        long[] sorted = starts;
        if (key < 0) {
            int found = Arrays.binarySearch(sorted, signedPieces, sorted.length, key);
            return found >= 0 ? found : -found - 2;
        }
        // Free of branches that depend on the key, which a processor would mispredict half the time.
        int piece = 0;
        for (int left = signedPieces; left > 1; ) {
            int half = left >>> 1;
            piece += half & ~(int) ((key - sorted[piece + half]) >> 63);
            left -= half;
        }
        return piece;
    }

    /** The entry that an unsigned key gets, from the list that was partitioned. */
    public <T> Optional<T> find(List<T> list, long key) {
        int entry = entries[pieceOf(key)];
        return entry == NO_ENTRY ? Optional.empty() : Optional.of(list.get(entry));
    }

    /** The entry of each piece that holds an unsigned key from one to another, or {@link #NO_ENTRY}. */
    public IntStream entries(long from, long to) {
        return Arrays.stream(entries, pieceOf(from), pieceOf(to) + 1);
    }

    public int pieces() {
        return starts.length;
    }

    /** The index in the list, or {@link #NO_ENTRY}. */
    public int entry(int piece) {
        return entries[piece];
    }

    /** A piece's first key, unsigned. */
    public long first(int piece) {
        return starts[piece];
    }

    /** A piece's last key, unsigned. */
    public long last(int piece) {
        return piece + 1 < starts.length ? starts[piece + 1] - 1 : -1;
    }
}
