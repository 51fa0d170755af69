package org.collsim.sim.match;

import static org.collsim.sim.match.Matcher.ANY;
import static org.collsim.sim.match.Matcher.NONE;
import static org.collsim.sim.match.Matcher.fits;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One rank's long list of envelopes, hashed by source. Entries lie in an array in order of age, so that comparing
 * positions compares ages; a taken entry stays as a hole until the array is full.
 */
final class SourceIndex {
    private static final int END = -1;

    private static final int NEXT = 0;
    private static final int SOURCE = 1;
    private static final int TAG = 2;
    private static final int HANDLE = 3;
    private static final int WIDTH = 4;

    private int[] entries = {};

    /** By bucket: the newest entry of a ring, whose next is the oldest. The first bucket is that of ANY. */
    private int[] newest = {};

    private int hashBits;
    private int oldest;
    private int end;
    private int size;

    SourceIndex(int capacity) {
        rebuild(capacity);
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(int source, int tag, int handle) {
        if (end == entries.length) {
            rebuild(2 * size);
        }
        int entry = end;
        end += WIDTH;
        size++;
        entries[entry + SOURCE] = source;
        entries[entry + TAG] = tag;
        entries[entry + HANDLE] = handle;
        int bucket = bucket(source);
        int last = newest[bucket];
        if (last == END) {
            entries[entry + NEXT] = entry;
        } else {
            entries[entry + NEXT] = entries[last + NEXT];
            entries[last + NEXT] = entry;
        }
        newest[bucket] = entry;
    }

    /** Removes the oldest envelope that fits and returns its handle, or NONE. */
    int take(int source, int tag) {
        int from = source == ANY ? oldestSourceWith(tag) : source;
        int bucket = bucket(from);
        int before = entryBeforeFit(bucket, from, tag);
        int beforeWildcard = entryBeforeFit(bucket(ANY), from, tag);
        if (beforeWildcard != END && (before == END || entries[beforeWildcard + NEXT] < entries[before + NEXT])) {
            return removeAfter(bucket(ANY), beforeWildcard);
        }
        return before == END ? NONE : removeAfter(bucket, before);
    }

    int[] handles() {
        return IntStream.range(0, end / WIDTH)
                .map(position -> entries[position * WIDTH + HANDLE])
                .filter(handle -> handle != NONE)
                .toArray();
    }

    private int oldestSourceWith(int tag) {
        while (oldest < end && entries[oldest + HANDLE] == NONE) {
            oldest += WIDTH;
        }
        for (int entry = oldest; entry < end; entry += WIDTH) {
            if (entries[entry + HANDLE] != NONE && fits(entries[entry + TAG], tag)) {
                return entries[entry + SOURCE];
            }
        }
        return ANY;
    }

    private int entryBeforeFit(int bucket, int source, int tag) {
        int last = newest[bucket];
        if (last == END) {
            return END;
        }
        int previous = last;
        do {
            int entry = entries[previous + NEXT];
            if (fits(entries[entry + SOURCE], source) && fits(entries[entry + TAG], tag)) {
                return previous;
            }
            previous = entry;
        } while (previous != last);
        return END;
    }

    private int removeAfter(int bucket, int previous) {
        int entry = entries[previous + NEXT];
        entries[previous + NEXT] = entries[entry + NEXT];
        if (newest[bucket] == entry) {
            newest[bucket] = previous == entry ? END : previous;
        }
        int handle = entries[entry + HANDLE];
        entries[entry + HANDLE] = NONE;
        size--;
        return handle;
    }

    /** Neighbouring sources get neighbouring buckets, for the cache; the high bits are mixed in for strided ones. */
    private int bucket(int source) {
        if (source == ANY) {
            return 0;
        }
        int high = ((source >>> hashBits) * 0x9E3779B9) >>> (Integer.SIZE - hashBits);
        return 1 + ((source + high) & ((1 << hashBits) - 1));
    }

    private void rebuild(int wanted) {
        int[] old = entries;
        int oldEnd = end;
        int capacity = Math.max(32, wanted);
        hashBits = Integer.SIZE - Integer.numberOfLeadingZeros(capacity - 1);
        entries = new int[capacity * WIDTH];
        newest = new int[(1 << hashBits) + 1];
        Arrays.fill(newest, END);
        oldest = 0;
        end = 0;
        size = 0;
        for (int entry = 0; entry < oldEnd; entry += WIDTH) {
            if (old[entry + HANDLE] != NONE) {
                add(old[entry + SOURCE], old[entry + TAG], old[entry + HANDLE]);
            }
        }
    }
}
