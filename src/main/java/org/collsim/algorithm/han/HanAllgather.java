package org.collsim.algorithm.han;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/** A gather within each node, an allgather across nodes, and a bcast within each. Both algorithms send the same. */
public final class HanAllgather extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Slice own = call.contribution(rank.id());
        if (call.inPlace() && levels.leads) {
            rank.copy(own, call.blocks().slice(Buffer.WORK, 0));
        }
        rank.call(levels.low(Collective.GATHER, Extent.BLOCK), own, Buffer.WORK.first(0));
        if (levels.leads) {
            Buffer target = levels.consecutive ? Buffer.RECEIVE : Buffer.INCOMING;
            rank.call(levels.up(Collective.ALLGATHER, true, Extent.NODE_BLOCKS), Buffer.WORK.first(0), target.first(0));
            if (!levels.consecutive) {
                levels.reorder(call.blocks(), Buffer.RECEIVE, Buffer.INCOMING, true);
            }
        }
        rank.call(levels.low(Collective.BCAST, Extent.ALL_BLOCKS), Slice.EMPTY, call.output());
    }
}
