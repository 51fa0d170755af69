package org.collsim.algorithm.han;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/** Across nodes and then within them; the root first reorders the blocks unless nodes hold consecutive ranks. */
public final class HanScatter extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        if (levels.isRoot && !levels.consecutive) {
            levels.reorder(call.sendBlocks(), Buffer.SEND, Buffer.INCOMING, false);
        }
        if (levels.leads) {
            Buffer source = levels.consecutive ? Buffer.SEND : Buffer.INCOMING;
            rank.call(levels.up(Collective.SCATTER, true, Extent.NODE_BLOCKS), source.first(0), Buffer.WORK.first(0));
        }
        rank.call(levels.low(Collective.SCATTER, Extent.BLOCK), Buffer.WORK.first(0), call.output());
    }
}
