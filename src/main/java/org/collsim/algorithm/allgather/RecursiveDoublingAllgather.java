package org.collsim.algorithm.allgather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/**
 * Allgather 3, {@code recursive_doubling}: on a power of two, ranks swap all they have at distances 1, 2, 4 and so on.
 * Models {@code allgather_intra_recursivedoubling}.
 */
public final class RecursiveDoublingAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        call.place(rank, call.contribution(me), call.block(me));
        rank.repeat(Powers.doublings(rank.size()), round -> {
            int width = 1 << round;
            rank.exchange(me ^ width, held(call, me, width), held(call, me ^ width, width));
        });
    }

    private static Slice held(Invocation call, int rank, int width) {
        int first = Doubling.groupStart(rank, width);
        return call.blocks().slice(RECEIVE, first, first + width);
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
