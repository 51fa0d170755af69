package org.collsim.algorithm.allreduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;

/**
 * Allreduce 4, {@code ring}: one pass reduces each of p blocks and a second hands them round, in 2(p - 1) rounds of
 * alpha + (m / p) beta. Only block 0 is combined in rank order. Models {@code allreduce_intra_ring}.
 */
public final class RingAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Blocks blocks = Blocks.balanced(rank.size(), call.count(), call.typeBytes());
        call.place(rank, call.input(), call.output());
        Ring.reduceScatter(rank, block -> blocks.slice(RECEIVE, block), rank.id(), blocks.longestBytes());
        Ring.allgather(rank, blocks, rank.ahead(1), blocks.longestBytes());
    }

    @Override
    public long messages(Invocation call) {
        return 2 * Ring.messages(call.size());
    }
}
