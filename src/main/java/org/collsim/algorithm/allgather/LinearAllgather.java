package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Allgather 1, {@code linear}: a gather to rank 0, then a bcast. Models {@code allgather_intra_basic_linear}. */
public final class LinearAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.call(call.nested(0), call.contribution(rank.id()), call.output());
        rank.call(call.nested(1), Slice.EMPTY, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
