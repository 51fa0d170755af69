package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.mpi.Collective.SCATTER;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;

/** Across nodes and then within them; the root first reorders the blocks unless nodes hold consecutive ranks. */
public final class HanScatter extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        if (levels.isRoot && !levels.consecutive) {
            levels.reorder(call.sendBlocks(), SEND, INCOMING, false);
        }
        if (levels.leads) {
            Buffer source = levels.consecutive ? SEND : INCOMING;
            rank.call(levels.up(SCATTER, true, NODE_BLOCKS), source.first(0), WORK.first(0));
        }
        rank.call(levels.low(SCATTER, BLOCK), WORK.first(0), call.output());
    }
}
