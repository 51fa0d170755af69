package org.collsim.algorithm.gather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.mpi.Outcome.CRASH;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.catalogue.FixedFault;

/**
 * Gather 2, {@code binomial}: each rank collects its subtree's blocks behind its own, and sends them up as one. Every
 * receive is posted for all the space that is left. Models {@code gather_intra_binomial}.
 */
public final class BinomialGather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (call.inPlace()
                && FixedFault.GATHER_IN_PLACE_NULL_TYPE.strikes(call.release(), call.choice(), call.call())) {
            rank.fail(CRASH);
            return;
        }
        int me = rank.id();
        int size = rank.size();
        int place = rank.behind(call.root());
        Tree tree = Tree.inOrderBinomial(rank, call.root());
        if (place % 2 == 1) {
            rank.send(tree.parent(), call.contribution(me));
            return;
        }
        Blocks blocks = tree.isRoot() ? call.blocks() : call.sendBlocks();
        Buffer collected = tree.isRoot() && me == 0 ? RECEIVE : WORK;
        if (collected == WORK || !call.inPlace()) {
            rank.copy(call.contribution(me), blocks.slice(collected, 0));
        }
        rank.repeat(tree.children(), index -> rank.recv(tree.child(index), blocks.slice(collected, 1 << index, size)));
        if (!tree.isRoot()) {
            rank.send(tree.parent(), blocks.slice(collected, 0, Tree.inOrderSubtree(place, size)));
        } else if (me != 0) {
            rank.copy(blocks.all(collected), blocks.around(RECEIVE, me, size));
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
