package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;

/**
 * Allgather 4 and allgatherv 3, {@code ring}: every block travels once around the ranks, one hop a round, so p ranks
 * with m bytes each take (p - 1)(alpha + m beta). Models {@code allgather(v)_intra_ring}.
 */
public final class RingAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        call.place(rank, call.contribution(rank.id()), call.block(rank.id()));
        Ring.allgather(rank, call.blocks(), rank.id());
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
