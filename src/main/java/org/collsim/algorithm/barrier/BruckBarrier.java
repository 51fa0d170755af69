package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/** Barrier 4, {@code bruck}: round k signals the rank 2^k ahead. Models {@code barrier_intra_bruck}. */
public final class BruckBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.repeat(
                Powers.doublings(rank.size()),
                round -> rank.sendRecv(rank.ahead(1 << round), Slice.EMPTY, rank.behind(1 << round), Slice.EMPTY));
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
