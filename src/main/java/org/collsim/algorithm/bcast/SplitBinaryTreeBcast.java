package org.collsim.algorithm.bcast;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import java.util.List;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.catalogue.TunedAlgorithm.Knob;

/**
 * Bcast 4, {@code split_binary_tree}: each half of the message goes down one side of a binary tree, and then ranks of
 * the two sides swap halves. Models {@code bcast_intra_split_bintree}.
 */
public final class SplitBinaryTreeBcast implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = Tree.binary(rank, call.root());
        int place = rank.behind(call.root());
        boolean lastIsAlone = rank.size() % 2 == 0;
        if (tree.isRoot()) {
            feed(rank, tree, List.of(Half.of(call, 0), Half.of(call, 1)));
            if (lastIsAlone) {
                rank.send(rank.behind(1), Half.of(call, 1).whole());
            }
            return;
        }
        int side = (place + 1) % 2;
        Half own = Half.of(call, side);
        Slice other = Half.of(call, 1 - side).whole();
        if (tree.isLeaf()) {
            rank.repeat(own.segments().number(), segment -> rank.recv(tree.parent(), own.segment(segment)));
        } else {
            forward(rank, tree, own);
        }
        if (lastIsAlone && place == rank.size() - 1) {
            rank.recv(call.root(), other);
        } else {
            rank.exchange(side == 0 ? rank.ahead(1) : rank.behind(1), own.whole(), other);
        }
    }

    private static void feed(Rank rank, Tree tree, List<Half> halves) {
        rank.repeat(halves.getFirst().segments().number(), segment -> {
            for (int side = 0; side < tree.children(); side++) {
                if (segment < halves.get(side).segments().number()) {
                    rank.send(tree.child(side), halves.get(side).segment(segment));
                }
            }
        });
    }

    private static void forward(Rank rank, Tree tree, Half own) {
        rank.irecv(tree.parent(), own.segment(0), Group.alternating(0));
        rank.repeat(own.segments().number(), segment -> {
            if (segment + 1 < own.segments().number()) {
                rank.irecv(tree.parent(), own.segment(segment + 1), Group.alternating(segment + 1));
            }
            rank.awaitUnchecked(Group.alternating(segment));
            for (int index = 0; index < tree.children(); index++) {
                rank.send(tree.child(index), own.segment(segment));
            }
        });
    }

    @Override
    public long messages(Invocation call) {
        return (call.size() - 1L) * (Half.of(call, 0).segments().number() + 1L);
    }

    private record Half(Slice whole, Blocks segments) {
        /** Unlike the other trees, this one rounds its segment size down. */
        static Half of(Invocation call, int side) {
            Blocks halves = Blocks.balanced(2, call.count(), call.typeBytes());
            int count = (int) halves.elements(side);
            long segmentBytes = call.choice().value(Knob.SEGMENT_SIZE);
            int each = segmentBytes == 0 ? count : (int) Math.max(1, segmentBytes / call.typeBytes());
            return new Half(halves.slice(RECEIVE, side), Blocks.atMost(each, count, call.typeBytes()));
        }

        Slice segment(int index) {
            return RECEIVE.slice(whole.offset() + segments.offset(index), segments.bytes(index));
        }
    }
}
