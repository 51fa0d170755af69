package org.collsim.sim.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Events in order of time, and those of one time in the order they were added. An event is its time and two longs.
 *
 * <p>This is a radix queue, which relies on time never going back. An event lies in the bucket of the highest digit in
 * which its time differs from the present, so adding takes constant time, and an event moves to a lower level at most
 * once per digit. Buckets hold the events themselves in pooled chunks, so even millions are read in sequence.
 * The lowest level, where a bucket is one nanosecond and often one event, has lists in one array instead.
 */
public final class EventQueue {
    private static final int DIGIT_BITS = 9;
    private static final int DIGITS = 1 << DIGIT_BITS;
    private static final int LEVELS = 7;
    private static final int EVENT_LONGS = 3;

    /** A bucket's chunks grow: most buckets hold few events, but each chunk of a long one is a cache miss. */
    private static final int[] CHUNK_EVENTS = {4, 32, 128, 512};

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

    /** The lowest level's events: each is its two longs and the place of the next of its time, or 0 if there is none. */
    private long[] near = new long[32 * EVENT_LONGS];

    private int nearEnd = EVENT_LONGS;
    private final int[] oldestNear = new int[DIGITS];
    private final int[] newestNear = new int[DIGITS];

    /** What is left of a higher bucket all of whose events are at the present. */
    private @Nullable Chunk current;

    private int position;
    private long now;
    private long first;
    private long second;

    public EventQueue() {}

    /** Adds an event, whose time must not be before that of the current one. */
    public void add(long time, long first, long second) {
        assert time >= now;
        if ((time ^ now) < DIGITS) {
            addNear((int) time & (DIGITS - 1), first, second);
        } else {
            addFar(time, first, second);
        }
    }

    private void addNear(int bucket, long first, long second) {
        int at = nearEnd;
        if (at + EVENT_LONGS > near.length) {
            near = Arrays.copyOf(near, at + at / 2);
        }
        nearEnd = at + EVENT_LONGS;
        near[at] = first;
        near[at + 1] = second;
        near[at + 2] = 0;
        if (oldestNear[bucket] == 0) {
            oldestNear[bucket] = at;
            fill(bucket);
        } else {
            near[newestNear[bucket] + 2] = at;
        }
        newestNear[bucket] = at;
    }

    private void addFar(long time, long first, long second) {
        int level = (63 - Long.numberOfLeadingZeros(time ^ now)) / DIGIT_BITS;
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
        while (current == null) {
            if (filledWords == 0) {
                return false;
            }
            int word = Long.numberOfTrailingZeros(filledWords);
            int bucket = word * Long.SIZE + Long.numberOfTrailingZeros(filled[word]);
            if (bucket < DIGITS) {
                takeNear(bucket);
                return true;
            }
            open(bucket);
        }
        Chunk chunk = current;
        first = chunk.events[position + 1];
        second = chunk.events[position + 2];
        position += EVENT_LONGS;
        if (position == chunk.end) {
            position = 0;
            current = chunk.next;
            recycle(chunk);
        }
        return true;
    }

    /** Whether the next event has the same time as the current one. */
    public boolean hasMoreNow() {
        return current != null || oldestNear[(int) now & (DIGITS - 1)] != 0;
    }

    /** Copies the first longs of some of the next events, which stay queued, and returns how many. */
    int upcoming(long[] firsts) {
        int count = 0;
        if (current != null) {
            for (int at = position; at < current.end && count < firsts.length; at += EVENT_LONGS) {
                firsts[count++] = current.events[at + 1];
            }
            return count;
        }
        for (int word = 0; word < DIGITS / Long.SIZE; word++) {
            for (long bits = filled[word]; bits != 0; bits &= bits - 1) {
                int bucket = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                for (int at = oldestNear[bucket]; at != 0; at = (int) near[at + 2]) {
                    if (count == firsts.length) {
                        return count;
                    }
                    firsts[count++] = near[at];
                }
            }
        }
        return count;
    }

    /** The current event's time. */
    public long time() {
        return now;
    }

    public long first() {
        return first;
    }

    public long second() {
        return second;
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
            fill(bucket);
        } else {
            chunk.next = last.next;
            chunk.earliest = last.earliest;
            chunk.latest = last.latest;
            last.next = chunk;
        }
        newest[bucket] = chunk;
        return chunk;
    }

    private void takeNear(int bucket) {
        int at = oldestNear[bucket];
        now = (now & -DIGITS) | bucket;
        first = near[at];
        second = near[at + 1];
        oldestNear[bucket] = (int) near[at + 2];
        if (oldestNear[bucket] == 0) {
            empty(bucket);
        }
    }

    /** Advances the present to the earliest time of a higher bucket, when all below it are empty. */
    private void open(int bucket) {
        Chunk last = requireNonNull(newest[bucket]);
        Chunk oldest = last.next;
        empty(bucket);
        newest[bucket] = null;
        last.next = null;
        nearEnd = EVENT_LONGS;
        now = last.earliest;
        if (last.latest == now) {
            current = oldest;
        } else {
            spread(oldest);
        }
    }

    private void fill(int bucket) {
        filled[bucket >>> 6] |= 1L << bucket;
        filledWords |= 1L << (bucket >>> 6);
    }

    /** Clears the lowest bucket that is filled. */
    private void empty(int bucket) {
        filled[bucket >>> 6] &= ~(1L << bucket);
        if (filled[bucket >>> 6] == 0) {
            filledWords &= filledWords - 1;
        }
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
