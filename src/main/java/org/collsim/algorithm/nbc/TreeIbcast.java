package org.collsim.algorithm.nbc;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.WholeVector;
import org.collsim.catalogue.NbcChoice;

/** Ibcast 2 and 4, down a binomial or k-nomial tree. Models {@code bcast_sched_binomial} and {@code bcast_sched_knomial}. */
public record TreeIbcast(boolean knomial) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        // The k-nomial tree is the only one of libnbc's that rotates the ranks.
        Rank rounds = new NbcRank(rank, knomial ? 0 : call.root());
        Tree tree = knomial
                ? Tree.knomial(rounds, call.root(), ((NbcChoice) call.selected()).radix())
                : Tree.binomial(rounds, 0);
        WholeVector.bcast(rounds, tree, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
