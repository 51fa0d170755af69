package org.collsim.algorithm.nbc;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.WholeVector;

/**
 * Ireduce 2 and iallreduce 2, {@code binomial}. To keep rank order, the tree of an operation that does not commute ends
 * at rank 0, which sends the result on. Models {@code red_sched_binomial} and {@code allred_sched_diss}.
 */
public record BinomialReduction(boolean toAll) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int top = call.commutative() && !toAll ? call.root() : 0;
        Rank rounds = new NbcRank(rank, top);
        Tree tree = Tree.inOrderBinomial(rounds, 0);
        boolean keeps = tree.isRoot() && (toAll || top == call.root());
        Slice partial = WholeVector.reduceChildren(
                rounds, tree, call.input(), call.output().in(keeps ? RECEIVE : WORK));
        if (!keeps) {
            rounds.isend(tree.isRoot() ? call.root() : tree.parent(), partial, Group.FIRST);
        }
        if (toAll) {
            WholeVector.bcast(rounds, Tree.binomial(rounds, 0), call.output());
        } else if (rank.id() == call.root() && !keeps) {
            rounds.recv(0, call.output());
        } else {
            rounds.await(Group.FIRST);
        }
    }

    @Override
    public long messages(Invocation call) {
        return toAll ? 2 * (call.size() - 1L) : call.size();
    }
}
