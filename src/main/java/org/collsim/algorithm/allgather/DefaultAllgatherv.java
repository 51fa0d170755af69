package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Allgatherv 1, {@code default}: a gatherv to rank 0, then a bcast of one element that covers all blocks. Models {@code allgatherv_intra_basic_default}. */
public final class DefaultAllgatherv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.call(call.nested(0), call.contribution(rank.id()), call.output());
        rank.buildDatatype(rank.size());
        rank.call(call.nested(1), Slice.EMPTY, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
