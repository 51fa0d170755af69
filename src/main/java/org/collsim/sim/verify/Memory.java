package org.collsim.sim.verify;

import java.util.Arrays;

/**
 * What one buffer holds, as sorted ranges that are merged where they continue each other. The arrays have a gap at the
 * place of the last write, as a text editor's do, since algorithms mostly write next to where they wrote before.
 */
final class Memory {
    private static final int NEARBY = 3;

    private long[] starts = new long[4];

    /** A range's origin less its start, which stays the same when the range is cut. */
    private long[] shifts = new long[4];

    private Contributors[] contributors = new Contributors[4];
    private int gapStart = 1;
    private int gapEnd = 4;
    private int lastFound;

    Memory() {
        contributors[0] = Contributors.UNSET;
    }

    void read(long offset, long bytes, Run.Chain into) {
        long end = offset + bytes;
        for (long at = offset; at < end; ) {
            int range = find(at);
            long until = Math.min(end, start(range + 1));
            into.add(until - at, at + shifts[slot(range)], contributors[slot(range)]);
            at = until;
        }
    }

    /** Writes at least one byte. */
    void write(long offset, long bytes, long origin, Contributors written) {
        long end = offset + bytes;
        moveGapAfter(find(offset));
        int covering = gapStart - 1;
        while (gapEnd < starts.length && starts[gapEnd] <= end) {
            covering = gapEnd++;
        }
        long shiftBeyond = shifts[covering];
        Contributors beyond = contributors[covering];
        if (starts[gapStart - 1] == offset) {
            gapStart--;
        }
        if (gapEnd - gapStart < 2) {
            widenGap();
        }
        long shift = written == Contributors.UNSET ? 0 : origin - offset;
        if (gapStart == 0 || shifts[gapStart - 1] != shift || !contributors[gapStart - 1].isSame(written)) {
            put(gapStart++, offset, shift, written);
        }
        if (shiftBeyond != shift || !beyond.isSame(written)) {
            put(--gapEnd, end, shiftBeyond, beyond);
        }
        lastFound = gapStart - 1;
    }

    private void put(int slot, long start, long shift, Contributors held) {
        starts[slot] = start;
        shifts[slot] = shift;
        contributors[slot] = held;
    }

    private int ranges() {
        return gapStart + starts.length - gapEnd;
    }

    private int slot(int range) {
        return range < gapStart ? range : range - gapStart + gapEnd;
    }

    private long start(int range) {
        return range < ranges() ? starts[slot(range)] : Long.MAX_VALUE;
    }

    /** The range that holds a byte: looked for near the last one found, and then by halving. */
    private int find(long offset) {
        int low = Math.max(0, lastFound - NEARBY);
        int high = Math.min(ranges(), lastFound + NEARBY);
        if (offset < start(low) || offset >= start(high)) {
            low = 0;
            high = ranges();
        }
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (starts[slot(middle)] <= offset) {
                low = middle;
            } else {
                high = middle;
            }
        }
        lastFound = low;
        return low;
    }

    private void moveGapAfter(int range) {
        int distance = range + 1 - gapStart;
        if (distance > 0) {
            move(gapEnd, gapStart, distance);
        } else if (distance < 0) {
            move(gapStart + distance, gapEnd + distance, -distance);
        }
        gapStart += distance;
        gapEnd += distance;
    }

    private void widenGap() {
        int length = starts.length;
        int more = Math.max(4, length / 2);
        starts = Arrays.copyOf(starts, length + more);
        shifts = Arrays.copyOf(shifts, length + more);
        contributors = Arrays.copyOf(contributors, length + more);
        move(gapEnd, gapEnd + more, length - gapEnd);
        gapEnd += more;
    }

    private void move(int from, int to, int slots) {
        System.arraycopy(starts, from, starts, to, slots);
        System.arraycopy(shifts, from, shifts, to, slots);
        System.arraycopy(contributors, from, contributors, to, slots);
    }
}
