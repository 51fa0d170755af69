package org.collsim.algorithm;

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
}
