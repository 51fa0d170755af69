package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/**
 * Reduce_scatter_block 2, {@code recursive_doubling}: groups of ranks double, and each round swaps all blocks but those
 * of the sender's own group. It keeps rank order. Models {@code reduce_scatter_block_intra_recursivedoubling}.
 */
public final class RecursiveDoublingReduceScatterBlock implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Blocks blocks = call.blocks();
        rank.copy(blocks.all(call.inputBuffer()), blocks.all(WORK));
        rank.repeat(Powers.doublings(rank.size()), round -> swap(rank, call, 1 << round));
        rank.copy(blocks.slice(WORK, rank.id()), call.output());
    }

    private static void swap(Rank rank, Invocation call, int width) {
        int me = rank.id();
        int peer = me ^ width;
        if (!Doubling.hasNeighbours(me, width, rank.size())) {
            return;
        }
        Data incoming = outsideGroup(call, INCOMING, peer, width);
        Data partial = outsideGroup(call, WORK, peer, width);
        rank.buildDatatype(2);
        rank.buildDatatype(2);
        if (peer < rank.size()) {
            rank.exchange(peer, outsideGroup(call, WORK, me, width), incoming);
        }
        Doubling.relay(rank, 0, width, incoming, incoming);
        if (call.commutative() || peer < me) {
            rank.reduce(incoming, partial);
        } else {
            rank.reduce(partial, incoming);
            rank.copy(incoming, partial);
        }
    }

    private static Data outsideGroup(Invocation call, Buffer buffer, int rank, int width) {
        int first = Doubling.groupStart(rank, width);
        return call.blocks()
                .slice(buffer, 0, first)
                .then(call.blocks().slice(buffer, Math.min(call.size(), first + width), call.size()));
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
