package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Reduce_scatter 1, {@code non-overlapping}: a reduce to rank 0, then a scatterv. Models {@code reduce_scatter_intra_nonoverlapping},
 * and the second half of {@code mca_coll_basic_reduce_scatter_intra}, which never reduces in place.
 */
public final class NonOverlappingReduceScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Slice reduced = call.blocks().all(call.nested(0).invocation(0).inPlace() ? RECEIVE : WORK);
        rank.call(call.nested(0), reduced.in(call.inputBuffer()), reduced);
        rank.call(call.nested(1), reduced, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
