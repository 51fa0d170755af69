package org.collsim.algorithm.allreduce;

import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.REDUCE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.bcast.LinearBcast;
import org.collsim.algorithm.reduce.LinearReduce;

/**
 * Allreduce 1, {@code basic_linear}: the linear reduce to rank 0 and the linear bcast, called directly, so no rule
 * reaches them. Models {@code allreduce_intra_basic_linear}.
 */
public final class LinearAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.useTag(Tag.of(REDUCE));
        LinearReduce.reduce(rank, call, 0);
        rank.useTag(Tag.of(BCAST));
        LinearBcast.bcast(rank, call.output(), 0);
    }

    @Override
    public long messages(Invocation call) {
        return 2L * (call.size() - 1);
    }
}
