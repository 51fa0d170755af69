package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;

/** A gather within each node, an allgather across nodes, and a bcast within each. Both algorithms send the same. */
public final class HanAllgather extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Slice own = call.contribution(rank.id());
        if (call.inPlace() && levels.leads) {
            rank.copy(own, call.blocks().slice(WORK, 0));
        }
        rank.call(levels.low(GATHER, BLOCK), own, WORK.first(0));
        if (levels.leads) {
            Buffer target = levels.consecutive ? RECEIVE : INCOMING;
            rank.call(levels.up(ALLGATHER, true, NODE_BLOCKS), WORK.first(0), target.first(0));
            if (!levels.consecutive) {
                levels.reorder(call.blocks(), RECEIVE, INCOMING, true);
            }
        }
        rank.call(levels.low(BCAST, ALL_BLOCKS), Slice.EMPTY, call.output());
    }
}
