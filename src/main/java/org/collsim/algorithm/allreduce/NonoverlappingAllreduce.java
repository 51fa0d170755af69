package org.collsim.algorithm.allreduce;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Allreduce 2, {@code nonoverlapping}: a reduce to rank 0, then a bcast. Models {@code allreduce_intra_nonoverlapping}. */
public final class NonoverlappingAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.call(call.nested(0), call.input(), call.output());
        rank.call(call.nested(1), Slice.EMPTY, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
