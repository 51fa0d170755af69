package org.collsim.algorithm.han;

import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.mpi.Collective.BARRIER;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;

/** A barrier within each node, one across nodes, and the first again. */
public final class HanBarrier extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Dispatch low = levels.low(BARRIER, BLOCK);
        rank.call(low, Slice.EMPTY, Slice.EMPTY);
        if (levels.leads) {
            rank.call(levels.up(BARRIER, true, BLOCK), Slice.EMPTY, Slice.EMPTY);
        }
        rank.call(low, Slice.EMPTY, Slice.EMPTY);
    }
}
