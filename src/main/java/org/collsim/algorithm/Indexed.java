package org.collsim.algorithm;

import java.util.function.IntFunction;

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
