package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice.Buffer;

/**
 * Reduce_scatter 1, {@code non-overlapping}: a reduce to rank 0, then basic's linear scatterv. Models {@code
 * reduce_scatter_intra_nonoverlapping} and {@code mca_coll_basic_scatterv_intra}.
 */
public final class NonOverlappingReduceScatter implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Blocks blocks = call.blocks();
        Buffer reduced = call.inPlace() ? RECEIVE : WORK;
        rank.call(call.nested(0), blocks.all(call.inputBuffer()), blocks.all(reduced));
        rank.useTag(Tag.SCATTERV);
        if (me == 0) {
            call.place(rank, blocks.slice(reduced, 0), call.share(0));
            rank.repeat(rank.size(), peer -> {
                if (peer != 0 && call.basicMoves(peer)) {
                    rank.send(peer, blocks.slice(reduced, peer));
                }
            });
        } else if (call.basicMoves(me)) {
            rank.recv(0, call.share(me));
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages() + call.size() - 1;
    }
}
