package org.collsim.algorithm;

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
