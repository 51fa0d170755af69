package org.collsim.algorithm.basic;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;

/** Up a binomial tree, from the farthest child first, and down again. Models {@code mca_coll_basic_barrier_intra_log}. */
public final class LogBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = Tree.binomial(rank, 0);
        rank.repeat(tree.children(), index -> rank.recv(tree.child(tree.children() - 1 - index), Slice.EMPTY));
        if (!tree.isRoot()) {
            rank.send(tree.parent(), Slice.EMPTY);
            rank.recv(tree.parent(), Slice.EMPTY);
        }
        rank.repeat(tree.children(), index -> rank.send(tree.child(index), Slice.EMPTY));
    }

    @Override
    public long messages(Invocation call) {
        return 2 * (call.size() - 1L);
    }
}
