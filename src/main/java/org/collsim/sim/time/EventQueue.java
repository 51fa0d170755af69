package org.collsim.sim.time;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Events in order of time, and those of one time in the order they were added. An event is its time and two longs.
 *
 * <p>This is a radix queue, which relies on time never going back. An event lies in the bucket of the highest digit in
 * which its time differs from the present, so adding takes constant time, and an event moves to a lower level at most
 * once per digit. Buckets hold the events themselves in pooled chunks, so even millions are read in sequence.
 */
public final class EventQueue {
    private static final int DIGIT_BITS = 9;
    private static final int DIGITS = 1 << DIGIT_BITS;
    private static final int LEVELS = 7;
    private static final int EVENT_LONGS = 3;

    /** A bucket's chunks grow: most buckets hold few events, but each chunk of a long one is a cache miss. */
    private static final int[] CHUNK_EVENTS = {8, 32, 128, 512};

    private static final class Chunk {
        final int sizeClass;
        final long[] events;
        int end;

        /** In a bucket the chunks form a ring, in which the newest leads to the oldest. */
        @Nullable
        Chunk next;

        /** In a bucket's newest chunk: the bucket's earliest and latest time. */
        long earliest;

        long latest;

        Chunk(int sizeClass) {
            this.sizeClass = sizeClass;
            events = new long[CHUNK_EVENTS[sizeClass] * EVENT_LONGS];
        }
    }

    private final @Nullable Chunk[] newest = new Chunk[LEVELS * DIGITS];

    /** A bit for each bucket that holds events, and a bit for each word of those that is not 0. */
    private final long[] filled = new long[LEVELS * DIGITS / Long.SIZE];

    private long filledWords;
    private final @Nullable Chunk[] spare = new Chunk[CHUNK_EVENTS.length];
    private Chunk current = new Chunk(0);
    private int position;
    private long now;

    /** Adds an event, whose time must not be before that of the current one. */
    public void add(long time, long first, long second) {
        assert time >= now;
        int level = (63 - Long.numberOfLeadingZeros((time ^ now) | 1)) / DIGIT_BITS;
        int bucket = level * DIGITS + (int) ((time >>> (level * DIGIT_BITS)) & (DIGITS - 1));
        Chunk chunk = newest[bucket];
        if (chunk == null || chunk.end == chunk.events.length) {
            chunk = extend(bucket, chunk);
        }
        chunk.earliest = Math.min(chunk.earliest, time);
        chunk.latest = Math.max(chunk.latest, time);
        long[] events = chunk.events;
        int end = chunk.end;
        events[end] = time;
        events[end + 1] = first;
        events[end + 2] = second;
        chunk.end = end + EVENT_LONGS;
    }

    /** Moves on to the next event; false if there is none. */
    public boolean next() {
        position += EVENT_LONGS;
        return position < current.end || nextChunk();
    }

    /** Whether the next event has the same time as the current one. */
    public boolean hasMoreNow() {
        return position + EVENT_LONGS < current.end || current.next != null || newest[(int) (now % DIGITS)] != null;
    }

    /** The current event's time. */
    public long time() {
        return now;
    }

    public long first() {
        return current.events[position + 1];
    }

    public long second() {
        return current.events[position + 2];
    }

    private Chunk extend(int bucket, @Nullable Chunk last) {
        int sizeClass = last == null ? 0 : Math.min(last.sizeClass + 1, spare.length - 1);
        Chunk chunk = spare[sizeClass];
        if (chunk == null) {
            chunk = new Chunk(sizeClass);
        }
        spare[sizeClass] = chunk.next;
        chunk.end = 0;
        if (last == null) {
            chunk.next = chunk;
            chunk.earliest = Long.MAX_VALUE;
            chunk.latest = 0;
            filled[bucket / Long.SIZE] |= 1L << bucket;
            filledWords |= 1L << (bucket / Long.SIZE);
        } else {
            chunk.next = last.next;
            chunk.earliest = last.earliest;
            chunk.latest = last.latest;
            last.next = chunk;
        }
        newest[bucket] = chunk;
        return chunk;
    }

    private boolean nextChunk() {
        position = 0;
        Chunk following = current.next;
        if (following == null) {
            following = takeEarliest();
        }
        if (following == null) {
            current.end = 0;
            return false;
        }
        recycle(current);
        current = following;
        return true;
    }

    /** Advances the present to the earliest time, and returns the chain of all events at that time. */
    private @Nullable Chunk takeEarliest() {
        while (filledWords != 0) {
            int word = Long.numberOfTrailingZeros(filledWords);
            int bucket = word * Long.SIZE + Long.numberOfTrailingZeros(filled[word]);
            filled[word] &= filled[word] - 1;
            if (filled[word] == 0) {
                filledWords &= filledWords - 1;
            }
            Chunk last = Objects.requireNonNull(newest[bucket]);
            Chunk oldest = last.next;
            newest[bucket] = null;
            last.next = null;
            now = last.earliest;
            if (last.latest == now) {
                return oldest;
            }
            spread(oldest);
        }
        return null;
    }

    private void spread(@Nullable Chunk chain) {
        while (chain != null) {
            long[] events = chain.events;
            for (int i = 0; i < chain.end; i += EVENT_LONGS) {
                add(events[i], events[i + 1], events[i + 2]);
            }
            Chunk following = chain.next;
            recycle(chain);
            chain = following;
        }
    }

    private void recycle(Chunk chunk) {
        chunk.next = spare[chunk.sizeClass];
        spare[chunk.sizeClass] = chunk;
    }
}
