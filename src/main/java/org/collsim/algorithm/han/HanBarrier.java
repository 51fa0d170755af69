package org.collsim.algorithm.han;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/** A barrier within each node, one across nodes, and the first again. */
public final class HanBarrier extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Dispatch low = levels.low(Collective.BARRIER, Extent.BLOCK);
        rank.call(low, Slice.EMPTY, Slice.EMPTY);
        if (levels.leads) {
            rank.call(levels.up(Collective.BARRIER, true, Extent.BLOCK), Slice.EMPTY, Slice.EMPTY);
        }
        rank.call(low, Slice.EMPTY, Slice.EMPTY);
    }
}
