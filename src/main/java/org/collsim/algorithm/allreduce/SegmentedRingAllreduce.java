package org.collsim.algorithm.allreduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.catalogue.Segmenting;

/**
 * Allreduce 5, {@code segmented_ring}: as the ring, but the reducing pass is made once for each segment of the blocks.
 * Models {@code allreduce_intra_ring_segmented}.
 */
public final class SegmentedRingAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        long typeBytes = call.typeBytes();
        int phases = phases(call);
        Blocks blocks = Blocks.balanced(rank.size(), call.count(), typeBytes);
        Blocks ofLonger = Blocks.balanced(phases, (int) blocks.elements(0), typeBytes);
        Blocks ofShorter = Blocks.balanced(phases, (int) blocks.elements(rank.size() - 1), typeBytes);
        int longer = call.count() % rank.size();
        call.place(rank, call.input(), call.output());
        rank.repeat(
                phases,
                phase -> Ring.reduceScatter(
                        rank,
                        block -> {
                            Blocks segments = block < longer ? ofLonger : ofShorter;
                            return RECEIVE.slice(blocks.offset(block) + segments.offset(phase), segments.bytes(phase));
                        },
                        rank.id(),
                        ofLonger.longestBytes()));
        Ring.allgather(rank, blocks, rank.ahead(1), blocks.longestBytes());
    }

    private static int phases(Invocation call) {
        return Segmenting.ringPhases(call.release(), call.choice(), call.size(), call.arguments());
    }

    @Override
    public long messages(Invocation call) {
        return (long) ((Math.max(0, phases(call)) + 1.0) * Ring.messages(call.size()));
    }
}
