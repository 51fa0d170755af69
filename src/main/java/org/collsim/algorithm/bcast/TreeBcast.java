package org.collsim.algorithm.bcast;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.TreeShape;

/**
 * Bcast 2 {@code chain}, 3 {@code pipeline}, 5 {@code binary_tree}, 6 {@code binomial} and 7 {@code knomial}, which
 * differ only in their tree. A rank forwards one segment to all its children while the next arrives. Every receive is
 * posted for a full segment. Models {@code bcast_intra_generic}.
 */
public record TreeBcast(TreeShape shape) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = shape.place(rank, call);
        Blocks segments = call.segments();
        post(rank, tree, segments, 0);
        rank.repeat(segments.number(), segment -> {
            if (!tree.isRoot()) {
                post(rank, tree, segments, segment + 1);
                rank.await(Group.alternating(segment));
            }
            if (!tree.isLeaf()) {
                Slice arrived = segments.slice(RECEIVE, segment);
                rank.repeat(tree.children(), index -> rank.isend(tree.child(index), arrived, Group.THIRD));
                rank.await(Group.THIRD);
            }
        });
    }

    private static void post(Rank rank, Tree tree, Blocks segments, int segment) {
        if (!tree.isRoot() && segment < segments.number()) {
            rank.irecv(
                    tree.parent(),
                    RECEIVE.slice(segments.offset(segment), segments.longestBytes()),
                    Group.alternating(segment));
        }
    }

    @Override
    public long messages(Invocation call) {
        return (call.size() - 1L) * call.segments().number();
    }
}
