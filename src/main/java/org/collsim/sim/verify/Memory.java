package org.collsim.sim.verify;

import java.util.Arrays;

/**
 * What one buffer holds, as sorted ranges that are merged where they continue each other. The array has a gap at the
 * place of the last write, as a text editor's does, since algorithms mostly write next to where they wrote before.
 */
final class Memory {
    private static final int START = 0;

    /** A range's origin less its start, which stays the same when the range is cut. */
    private static final int SHIFT = 1;

    private static final int CONTENTS = 2;
    private static final int WIDTH = 3;
    private static final int NEARBY = 3;

    private int slots = 3;
    private long[] fields = new long[slots * WIDTH];
    private int gapStart = 1;
    private int gapEnd = slots;
    private int lastFound;

    Memory() {
        put(0, 0, 0, Content.UNSET);
    }

    void read(long offset, long bytes, Runs into) {
        long end = offset + bytes;
        int range = find(offset);
        for (long at = offset; at < end; range++) {
            long until = Math.min(end, start(range + 1));
            into.add(until - at, at + get(slot(range), SHIFT), get(slot(range), CONTENTS));
            at = until;
        }
    }

    /** Writes at least one byte. */
    void write(long offset, long bytes, long origin, long contents) {
        long end = offset + bytes;
        moveGapAfter(find(offset));
        int covering = gapStart - 1;
        while (gapEnd < slots && get(gapEnd, START) <= end) {
            covering = gapEnd++;
        }
        long shiftBeyond = get(covering, SHIFT);
        long beyond = get(covering, CONTENTS);
        if (get(gapStart - 1, START) == offset) {
            gapStart--;
        }
        if (gapEnd - gapStart < 2) {
            widenGap();
        }
        long shift = contents == Content.UNSET ? 0 : origin - offset;
        if (gapStart == 0 || get(gapStart - 1, SHIFT) != shift || get(gapStart - 1, CONTENTS) != contents) {
            put(gapStart++, offset, shift, contents);
        }
        if (shiftBeyond != shift || beyond != contents) {
            put(--gapEnd, end, shiftBeyond, beyond);
        }
        lastFound = gapStart - 1;
    }

    private long get(int slot, int field) {
        return fields[slot * WIDTH + field];
    }

    private void put(int slot, long start, long shift, long contents) {
        fields[slot * WIDTH + START] = start;
        fields[slot * WIDTH + SHIFT] = shift;
        fields[slot * WIDTH + CONTENTS] = contents;
    }

    private int ranges() {
        return gapStart + slots - gapEnd;
    }

    private int slot(int range) {
        return range < gapStart ? range : range - gapStart + gapEnd;
    }

    private long start(int range) {
        return range < ranges() ? get(slot(range), START) : Long.MAX_VALUE;
    }

    /** The range that holds a byte: looked for by stepping from the last one found, and then by halving. */
    private int find(long offset) {
        for (int step = 0; step < NEARBY; step++) {
            if (offset < start(lastFound)) {
                lastFound--;
            } else if (offset >= start(lastFound + 1)) {
                lastFound++;
            } else {
                return lastFound;
            }
        }
        lastFound = 0;
        for (int high = ranges(); high - lastFound > 1; ) {
            int middle = (lastFound + high) >>> 1;
            if (start(middle) <= offset) {
                lastFound = middle;
            } else {
                high = middle;
            }
        }
        return lastFound;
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
        int more = Math.max(4, slots / 2);
        fields = Arrays.copyOf(fields, (slots + more) * WIDTH);
        move(gapEnd, gapEnd + more, slots - gapEnd);
        gapEnd += more;
        slots += more;
    }

    private void move(int from, int to, int count) {
        System.arraycopy(fields, from * WIDTH, fields, to * WIDTH, count * WIDTH);
    }
}
