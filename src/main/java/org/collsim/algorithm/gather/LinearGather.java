package org.collsim.algorithm.gather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;

/** Gather 1, {@code basic_linear}: the root receives from each rank in turn. Models {@code gather_intra_basic_linear}. */
public final class LinearGather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        if (me != call.root()) {
            rank.send(call.root(), call.contribution(me));
            return;
        }
        rank.repeat(rank.size(), peer -> {
            if (peer == me) {
                call.place(rank, call.contribution(me), call.block(me));
            } else {
                rank.recv(peer, call.block(peer));
            }
        });
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
