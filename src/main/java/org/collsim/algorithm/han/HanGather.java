package org.collsim.algorithm.han;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/** Within nodes and then across them; the root reorders the blocks unless nodes hold consecutive ranks. */
public final class HanGather extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Slice own = call.contribution(rank.id());
        if (call.inPlace() && !levels.simple) {
            // Where it has to reorder, intra takes the root's block from the buffer that it has yet to fill.
            rank.copy(
                    own.in(levels.consecutive ? Buffer.RECEIVE : Buffer.INCOMING),
                    call.blocks().slice(Buffer.WORK, levels.lowRank()));
        }
        if (call.inPlace() && levels.simple && call.has(HanFault.SIMPLE_GATHER_IN_PLACE.releases())) {
            own = own.in(Buffer.INCOMING); // nothing has been put there
        }
        rank.call(levels.low(Collective.GATHER, Extent.BLOCK), own, Buffer.WORK.first(0));
        if (levels.leads) {
            Buffer target = levels.isRoot && levels.consecutive ? Buffer.RECEIVE : Buffer.INCOMING;
            rank.call(levels.up(Collective.GATHER, true, Extent.NODE_BLOCKS), Buffer.WORK.first(0), target.first(0));
        }
        if (levels.isRoot && !levels.consecutive) {
            levels.reorder(
                    call.blocks(),
                    Buffer.RECEIVE,
                    Buffer.INCOMING,
                    levels.simple || !call.has(HanFault.GATHER_NOT_REORDERED.releases()));
        }
    }
}
