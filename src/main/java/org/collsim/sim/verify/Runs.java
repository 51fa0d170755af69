package org.collsim.sim.verify;

import java.util.Arrays;

/**
 * Data as a list of runs, each of adjacent bytes with one history, so a gigabyte costs what a byte does. A run has a
 * length, {@link Content} and an origin: for raw data the address of its first byte among all inputs, for a reduction
 * its offset in the vector. The list is filled, and then consumed from the front.
 */
final class Runs {
    private static final int WIDTH = 3;

    private long[] fields = new long[WIDTH];
    private int end;
    private int front;

    /** One run, or none if it has no bytes. */
    static Runs of(long bytes, long origin, long contents) {
        Runs runs = new Runs();
        runs.add(bytes, origin, contents);
        return runs;
    }

    Runs clear() {
        end = 0;
        front = 0;
        return this;
    }

    void add(long bytes, long origin, long contents) {
        if (bytes == 0) {
            return;
        }
        if (end == fields.length) {
            fields = Arrays.copyOf(fields, 2 * end + WIDTH);
        }
        fields[end] = bytes;
        fields[end + 1] = origin;
        fields[end + 2] = contents;
        end += WIDTH;
    }

    /** A compact copy, for a message. */
    long[] pack() {
        return Arrays.copyOfRange(fields, front, end);
    }

    /** Replaces the runs by a packed copy, which is used up with them. */
    Runs unpack(long[] packed) {
        fields = packed;
        end = packed.length;
        front = 0;
        return this;
    }

    long totalBytes() {
        long bytes = 0;
        for (int run = front; run < end; run += WIDTH) {
            bytes += fields[run];
        }
        return bytes;
    }

    /** The bytes left in the first run; 0 at the end. */
    long available() {
        return front == end ? 0 : fields[front];
    }

    long origin() {
        return fields[front + 1];
    }

    long contents() {
        return fields[front + 2];
    }

    /** Drops no more than is available. */
    void skip(long bytes) {
        fields[front] -= bytes;
        fields[front + 1] += bytes;
        if (fields[front] == 0) {
            front += WIDTH;
        }
    }
}
