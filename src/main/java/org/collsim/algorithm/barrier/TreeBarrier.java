package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;

/** Barrier 6, {@code tree}: up a binomial tree to rank 0, and down again. Models {@code barrier_intra_tree}. */
public final class TreeBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = Tree.inOrderBinomial(rank, 0);
        rank.repeat(tree.children(), index -> rank.recv(tree.child(index), Slice.EMPTY));
        if (!tree.isRoot()) {
            rank.send(tree.parent(), Slice.EMPTY);
            rank.recv(tree.parent(), Slice.EMPTY);
        }
        rank.repeat(tree.children(), index -> rank.send(tree.child(tree.children() - 1 - index), Slice.EMPTY));
    }

    @Override
    public long messages(Invocation call) {
        return 2L * (call.size() - 1);
    }
}
