package org.collsim.algorithm.basic;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.WholeVector;

/** The whole vector down a binomial tree. Models {@code mca_coll_basic_bcast_log_intra}. */
public final class LogBcast implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        WholeVector.bcast(rank, Tree.binomial(rank, call.root()), call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
