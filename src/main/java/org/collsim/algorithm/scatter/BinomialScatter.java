package org.collsim.algorithm.scatter;

import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.mpi.Outcome.CRASH;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.catalogue.FixedFault;
import org.collsim.release.trait.MessageTrait;

/**
 * Scatter 2, {@code binomial}: each rank receives its subtree's blocks, keeps the first and passes on the rest. Models
 * {@code scatter_intra_binomial}.
 */
public final class BinomialScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (call.inPlace()
                && FixedFault.SCATTER_IN_PLACE_NULL_TYPE.strikes(call.release(), call.choice(), call.call())) {
            rank.fail(CRASH);
            return;
        }
        int me = rank.id();
        int size = rank.size();
        int place = rank.behind(call.root());
        Tree tree = Tree.inOrderBinomial(rank, call.root());
        if (place % 2 == 1) {
            rank.recv(tree.parent(), call.output());
            return;
        }
        int subtree = Tree.inOrderSubtree(place, size);
        Blocks blocks = tree.isRoot() ? call.sendBlocks() : call.blocks();
        Buffer held = tree.isRoot() && me == 0 ? SEND : WORK;
        if (!tree.isRoot()) {
            rank.recv(
                    tree.parent(),
                    blocks.slice(held, 0, call.has(MessageTrait.SCATTER_POSTS_SUBTREE) ? subtree : size));
            if (call.typeBytes() == 0 && call.has(MessageTrait.SCATTER_DIVIDES_BY_TYPE_SIZE)) {
                rank.fail(CRASH);
            }
        } else if (me != 0) {
            rank.copy(blocks.around(SEND, me, size), blocks.all(held));
        }
        call.place(rank, blocks.slice(held, 0), call.output());
        boolean largestFirst = call.has(MessageTrait.SCATTER_SERVES_LARGEST_FIRST);
        rank.repeat(tree.children(), turn -> {
            int index = largestFirst ? tree.children() - 1 - turn : turn;
            rank.send(tree.child(index), blocks.slice(held, 1 << index, Math.min(subtree, 2 << index)));
        });
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
