package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.mpi.Collective.GATHER;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.HanFault;

/** Within nodes and then across them; the root reorders the blocks unless nodes hold consecutive ranks. */
public final class HanGather extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Slice own = call.contribution(rank.id());
        if (call.inPlace() && !levels.simple) {
            // Where it has to reorder, intra takes the root's block from the buffer that it has yet to fill.
            rank.copy(
                    own.in(levels.consecutive ? RECEIVE : INCOMING),
                    call.blocks().slice(WORK, levels.lowRank()));
        }
        if (call.inPlace() && levels.simple && call.has(HanFault.SIMPLE_GATHER_IN_PLACE.releases())) {
            own = own.in(INCOMING); // nothing has been put there
        }
        rank.call(levels.low(GATHER, BLOCK), own, WORK.first(0));
        if (levels.leads) {
            Buffer target = levels.isRoot && levels.consecutive ? RECEIVE : INCOMING;
            rank.call(levels.up(GATHER, true, NODE_BLOCKS), WORK.first(0), target.first(0));
        }
        if (levels.isRoot && !levels.consecutive) {
            levels.reorder(
                    call.blocks(),
                    RECEIVE,
                    INCOMING,
                    levels.simple || !call.has(HanFault.GATHER_NOT_REORDERED.releases()));
        }
    }
}
