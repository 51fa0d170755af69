package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Fold;

/**
 * Reduce_scatter 2 and reduce_scatter_block 3, {@code recursive_halving}: distances and data both halve, in log p rounds
 * that move the vector once. It does not keep rank order. Models {@code reduce_scatter_intra_basic_recursivehalving} and
 * {@code reduce_scatter_block_intra_recursivehalving}.
 */
public final class RecursiveHalvingReduceScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Blocks blocks = call.blocks();
        Fold fold = Fold.of(rank.size());
        rank.copy(blocks.all(call.inputBuffer()), blocks.all(WORK));
        if (!fold.reduceIntoUpper(rank, blocks.all(WORK), blocks.all(INCOMING))) {
            if (blocks.elements(me) > 0) {
                rank.recv(me + 1, call.share(me));
            }
            return;
        }
        rank.repeat(fold.rounds(), round -> halve(rank, blocks, fold, fold.members() >> (round + 1)));
        rank.copy(blocks.slice(WORK, me), call.share(me));
        if (fold.isPaired(me) && blocks.elements(me - 1) > 0) {
            rank.send(me - 1, blocks.slice(WORK, me - 1));
        }
    }

    /** A half without elements is not sent. */
    private static void halve(Rank rank, Blocks blocks, Fold fold, int width) {
        int member = fold.member(rank.id());
        int peer = fold.upper(member ^ width);
        int own = Doubling.groupStart(member, width);
        int other = own ^ width;
        Slice kept = fold.blocksOf(blocks, own, width);
        if (blocks.start(fold.lower(own + width)) > blocks.start(fold.lower(own))) {
            rank.irecv(peer, kept.in(INCOMING), Group.FIRST);
        }
        if (blocks.start(fold.lower(other + width)) > blocks.start(fold.lower(other))) {
            rank.send(peer, fold.blocksOf(blocks, other, width));
        }
        rank.await(Group.FIRST);
        rank.reduce(kept.in(INCOMING), kept);
    }

    @Override
    public long messages(Invocation call) {
        Fold fold = Fold.of(call.size());
        return 2L * fold.pairs() + fold.exchanges();
    }
}
