package org.collsim.algorithm.reduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.TreeShape;

/**
 * Reduce 2 {@code chain}, 3 {@code pipeline}, 4 {@code binary} and 5 {@code binomial}, which differ only in their tree.
 * None of these trees keeps rank order.
 */
public record TreeReduce(TreeShape shape) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = shape.place(rank, call);
        SegmentedReduction.run(rank, call, tree, call.inputBuffer(), tree.isRoot() ? RECEIVE : WORK);
    }

    @Override
    public long messages(Invocation call) {
        return SegmentedReduction.messages(call);
    }
}
