package org.collsim.algorithm.basic;

import static org.collsim.algorithm.Slice.Buffer.SEND;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** The root sends each block in rank order. Models {@code mca_coll_basic_scatterv_intra}. */
public final class LinearScatterv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        if (me != call.root()) {
            if (call.basicMoves(call.blocks(), me)) {
                rank.recv(call.root(), call.share(me));
            }
            return;
        }
        rank.repeat(rank.size(), peer -> {
            Slice block = call.sendBlocks().slice(SEND, peer);
            if (peer == me) {
                call.place(rank, block, call.share(me));
            } else if (call.basicMoves(call.sendBlocks(), peer)) {
                rank.send(peer, block);
            }
        });
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
