package org.collsim.algorithm.reduce;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Tree;

/**
 * One rank's part in reducing segments up a tree. An inner rank takes each segment from one child after another, always
 * with the next receive posted, and puts each child in front of what it has. Models {@code ompi_coll_base_reduce_generic}.
 */
final class SegmentedReduction {
    private final Rank rank;
    private final Tree tree;
    private final Blocks segments;
    private final Buffer own;
    private final Buffer result;

    /** Whether the first child's data lands in the result, and the rank's own is reduced into that, to save a copy. */
    private final boolean savesCopy;

    private SegmentedReduction(Rank rank, Invocation call, Tree tree, Buffer own, Buffer result) {
        this.rank = rank;
        this.tree = tree;
        this.own = own;
        this.result = result;
        segments = call.segments();
        savesCopy = call.commutative() && own != result;
    }

    /** Reduces {@code own}; an inner rank builds its partial result in {@code result}, which may be the same buffer. */
    static void run(Rank rank, Invocation call, Tree tree, Buffer own, Buffer result) {
        SegmentedReduction reduction = new SegmentedReduction(rank, call, tree, own, result);
        if (tree.isLeaf()) {
            reduction.sendAll(call.choice().maxRequests());
        } else {
            reduction.combineAll();
        }
    }

    static long messages(Invocation call) {
        return (call.size() - 1L) * call.segments().number();
    }

    private void sendAll(int maxRequests) {
        if (maxRequests <= 0 || segments.number() <= maxRequests) {
            rank.repeat(segments.number(), segment -> rank.send(tree.parent(), segments.slice(own, segment)));
            return;
        }
        rank.repeat(segments.number(), segment -> {
            rank.awaitAllBut(maxRequests - 1, Group.FIRST);
            rank.isendSynchronous(tree.parent(), segments.slice(own, segment), Group.FIRST);
        });
        rank.await(Group.FIRST);
    }

    private void combineAll() {
        if (!savesCopy && own != result) {
            rank.copy(segments.all(own), segments.all(result));
        }
        post(0, 0);
        rank.repeat(segments.number(), segment -> {
            rank.repeat(tree.children(), child -> combine(segment, child));
            if (!tree.isRoot()) {
                rank.send(tree.parent(), segments.slice(result, segment));
            }
        });
    }

    private void combine(int segment, int child) {
        if (child + 1 < tree.children()) {
            post(segment, child + 1);
        } else if (segment + 1 < segments.number()) {
            post(segment + 1, 0);
        }
        rank.await(Group.alternating(turn(segment, child)));
        Slice partial = segments.slice(result, segment);
        rank.reduce(savesCopy && child == 0 ? partial.in(own) : landing(segment, child), partial);
    }

    private void post(int segment, int child) {
        rank.irecv(tree.child(child), landing(segment, child), Group.alternating(turn(segment, child)));
    }

    private Slice landing(int segment, int child) {
        return savesCopy && child == 0
                ? segments.slice(result, segment)
                : Buffer.alternating(turn(segment, child)).first(segments.bytes(segment));
    }

    private long turn(int segment, int child) {
        return (long) segment * tree.children() + child;
    }
}
