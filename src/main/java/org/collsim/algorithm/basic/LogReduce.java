package org.collsim.algorithm.basic;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.WholeVector;

/** The whole vector up a binomial tree, if the operation commutes. Models {@code mca_coll_basic_reduce_log_intra}. */
public final class LogReduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = Tree.inOrderBinomial(rank, call.root());
        Slice partial = WholeVector.reduceChildren(
                rank, tree, call.input(), call.input().in(WORK));
        if (tree.isRoot()) {
            rank.copy(partial, call.output());
        } else {
            rank.send(tree.parent(), partial);
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
