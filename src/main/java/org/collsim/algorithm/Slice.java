package org.collsim.algorithm;

import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Program.Data;

/** Adjacent bytes of a buffer. A datatype counts as its size; its layout does not matter to any algorithm. */
public record Slice(Buffer buffer, long offset, long bytes) implements Data {
    /** What a message without data carries. */
    public static final Slice EMPTY = new Slice(Buffer.SPARE, 0, 0);

    /** The same range of another buffer. */
    public Slice in(Buffer other) {
        return new Slice(other, offset, bytes);
    }

    /** The same start with another length, as when a receive is posted for more than will arrive. */
    public Slice withBytes(long length) {
        return new Slice(buffer, offset, length);
    }

    /** What is left after the first bytes. */
    public Slice after(long skippedBytes) {
        return new Slice(buffer, offset + skippedBytes, bytes - skippedBytes);
    }

    /** This slice and then another, as one message. */
    public Data then(Slice next) {
        return new Indexed(bytes + next.bytes, 2, index -> index == 0 ? this : next);
    }

    @Override
    public int pieces() {
        return 1;
    }

    @Override
    public Slice piece(int index) {
        return this;
    }

    /** The memory that an algorithm works on. Each call, also a nested one, has scratch buffers of its own. */
    public enum Buffer {
        /** The call's send buffer. */
        SEND,
        /** The call's receive buffer, and the only buffer of a bcast. */
        RECEIVE,
        /** Scratch, for partial results and rearranged blocks. */
        WORK,
        /** Scratch, for data on its way in. */
        INCOMING,
        /** Scratch, for the next data while {@link #INCOMING} is in use. */
        SPARE;

        /** The first bytes of this buffer. */
        public Slice first(long bytes) {
            return new Slice(this, 0, bytes);
        }

        public Slice slice(long offset, long bytes) {
            return new Slice(this, offset, bytes);
        }

        /** The two buffers for incoming data, in turn. */
        public static Buffer alternating(long turn) {
            return (turn & 1) == 0 ? INCOMING : SPARE;
        }
    }
}
