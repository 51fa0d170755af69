package org.collsim.algorithm;

import java.util.List;
import java.util.function.IntFunction;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Slice.Buffer;
import org.jspecify.annotations.Nullable;

/** A vector cut into adjacent blocks or segments. Every offset takes constant time, and no rank needs an array. */
public final class Blocks {
    private final int number;
    private final long typeBytes;
    private final long elementsEach;

    /** So many blocks at the start have one element more. */
    private final int longer;

    private final long elementLimit;

    /** For counts that repeat a pattern: its running sums, from 0 to its total. */
    private final long @Nullable [] sums;

    private Blocks(
            int number, long typeBytes, long elementsEach, int longer, long elementLimit, long @Nullable [] sums) {
        this.number = number;
        this.typeBytes = typeBytes;
        this.elementsEach = elementsEach;
        this.longer = longer;
        this.elementLimit = elementLimit;
        this.sums = sums;
    }

    public static Blocks even(int number, long elementsEach, long typeBytes) {
        return new Blocks(number, typeBytes, elementsEach, 0, Long.MAX_VALUE, null);
    }

    /** So many blocks, which differ by one element at most; the longer ones come first. */
    public static Blocks balanced(int number, int count, long typeBytes) {
        return new Blocks(number, typeBytes, count / number, count % number, count, null);
    }

    /** Full blocks, then one with the rest. Any block past the {@link #number()} is empty. */
    public static Blocks atMost(int elementsEach, int count, long typeBytes) {
        return new Blocks(count == 0 ? 0 : (count - 1) / elementsEach + 1, typeBytes, elementsEach, 0, count, null);
    }

    /** Blocks whose counts repeat a pattern, which goes on past the {@link #number()}. */
    public static Blocks repeating(int number, List<Integer> pattern, long typeBytes) {
        long[] sums = new long[pattern.size() + 1];
        long longest = 0;
        for (int i = 0; i < pattern.size(); i++) {
            sums[i + 1] = sums[i] + pattern.get(i);
            longest = i < number ? Math.max(longest, pattern.get(i)) : longest;
        }
        return new Blocks(number, typeBytes, longest, 0, Long.MAX_VALUE, sums);
    }

    public int number() {
        return number;
    }

    /** Whether so many blocks at the start are known to be of one length. */
    public boolean areEqual(int blocks) {
        return sums == null && elements(0) == elements(blocks - 1);
    }

    /** The elements before a block. */
    public long start(int block) {
        if (sums != null) {
            int period = sums.length - 1;
            return block / period * sums[period] + sums[block % period];
        }
        return Math.min(elementLimit, block * elementsEach + Math.min(block, longer));
    }

    public long elements(int block) {
        return start(block + 1) - start(block);
    }

    public long offset(int block) {
        return start(block) * typeBytes;
    }

    public long bytes(int block) {
        return elements(block) * typeBytes;
    }

    public long longestBytes() {
        return (elementsEach + (longer > 0 ? 1 : 0)) * typeBytes;
    }

    public Slice slice(Buffer buffer, int block) {
        return slice(buffer, block, block + 1);
    }

    /** The blocks from one up to, but without, another. */
    public Slice slice(Buffer buffer, int from, int to) {
        long offset = offset(from);
        return new Slice(buffer, offset, offset(to) - offset);
    }

    public Slice all(Buffer buffer) {
        return slice(buffer, 0, number);
    }

    /** So many blocks from the given one on, going on with block 0 after the last. */
    public Data around(Buffer buffer, int from, int blocks) {
        int beyond = from + blocks - number;
        return beyond <= 0
                ? slice(buffer, from, from + blocks)
                : slice(buffer, from, number).then(slice(buffer, 0, beyond));
    }

    /**
     * Several slices as one. They are listed only on demand, so that timing pays nothing for them.
     *
     * @param bytes the sum over the pieces
     */
    public record Indexed(long bytes, int pieces, IntFunction<Slice> pieceAt) implements Data {
        @Override
        public Slice piece(int index) {
            return pieceAt.apply(index);
        }
    }
}
