package org.collsim.algorithm.basic;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Star;
import org.collsim.mpi.Layout.Members;
import org.collsim.release.trait.MessageTrait;

/** The root receives each block in rank order; from 6.0 it posts all receives at once. Models {@code mca_coll_basic_gatherv_intra}. */
public final class LinearGatherv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        if (me != call.root()) {
            if (call.basicMoves(call.sendBlocks(), me)) {
                rank.send(call.root(), call.contribution(me));
            }
            return;
        }
        call.place(rank, call.contribution(me), call.block(me));
        if (call.has(MessageTrait.GATHERV_POSTS_ALL)) {
            Star.collect(rank, new Members.Strided(0, 1, rank.size()), me, call::block);
            return;
        }
        rank.repeat(rank.size(), peer -> {
            if (peer != me && call.basicMoves(call.blocks(), peer)) {
                rank.recv(peer, call.block(peer));
            }
        });
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
