package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;

/**
 * Reduce_scatter 3, {@code ring}: each block goes round once and ends at its owner, so only the last rank's is in rank
 * order. Models {@code reduce_scatter_intra_ring}.
 */
public final class RingReduceScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Blocks blocks = call.blocks();
        rank.copy(blocks.all(call.inputBuffer()), blocks.all(WORK));
        Ring.reduceScatter(rank, block -> blocks.slice(WORK, block), rank.behind(1), blocks.longestBytes());
        rank.copy(blocks.slice(WORK, rank.id()), call.share(rank.id()));
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
