package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Barrier 5, {@code two_proc}: one exchange. Models {@code barrier_intra_two_procs}. */
public final class TwoProcBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.exchange((rank.id() + 1) % 2, Slice.EMPTY, Slice.EMPTY);
    }

    @Override
    public long messages(Invocation call) {
        return call.size();
    }
}
