package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Fold;
import org.collsim.algorithm.pattern.Powers;

/**
 * Reduce_scatter 4 and reduce_scatter_block 4, {@code butterfly} (Träff): distances double while the data halves, which
 * keeps rank order but leaves each member with the result of its mirror image. A last exchange puts that right; blocks
 * on a power of two are mirrored beforehand instead. Models {@code reduce_scatter(_block)_intra_butterfly(_pof2)}.
 */
public final class ButterflyReduceScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Blocks blocks = call.blocks();
        Fold fold = Fold.of(rank.size());
        int mirror = Powers.mirror(fold.member(me), fold.rounds());
        boolean mirrorsFirst = fold.pairs() == 0 && call.call().collective() == REDUCE_SCATTER_BLOCK;
        Slice vector = blocks.all(WORK);
        rank.copy(mirrorsFirst ? mirrored(call, fold) : vector.in(call.inputBuffer()), vector);
        if (!fold.reduceIntoUpper(rank, vector, vector.in(INCOMING))) {
            rank.recv(fold.upper(mirror), call.share(me));
            return;
        }
        rank.repeat(fold.rounds(), round -> {
            int peer = fold.upper(fold.member(me) ^ (1 << round));
            int width = fold.members() >> (round + 1);
            int own = Doubling.groupStart(mirror, width);
            Slice kept = fold.blocksOf(blocks, own, width);
            rank.exchange(peer, fold.blocksOf(blocks, own ^ width, width), kept.in(INCOMING));
            rank.reduceInRankOrder(peer, kept.in(INCOMING), kept);
        });
        if (mirror < fold.pairs()) {
            rank.send(fold.lower(mirror), blocks.slice(WORK, fold.lower(mirror)));
        }
        rank.exchange(mirrorsFirst ? me : fold.upper(mirror), blocks.slice(WORK, fold.upper(mirror)), call.share(me));
    }

    private static Data mirrored(Invocation call, Fold fold) {
        Blocks blocks = call.blocks();
        return new Indexed(
                blocks.offset(call.size()),
                call.size(),
                block -> blocks.slice(call.inputBuffer(), Powers.mirror(block, fold.rounds())));
    }

    @Override
    public long messages(Invocation call) {
        Fold fold = Fold.of(call.size());
        return fold.pairs() + fold.exchanges() + call.size();
    }
}
