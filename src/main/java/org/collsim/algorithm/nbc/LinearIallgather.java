package org.collsim.algorithm.nbc;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Iallgather 1, {@code linear}: one round, with every other rank in turn. Models {@code allgather_sched_linear}. */
public final class LinearIallgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Slice own = call.block(rank.id());
        call.place(rank, call.contribution(rank.id()), own);
        rank.repeat(rank.size(), peer -> {
            if (peer != rank.id()) {
                rank.irecv(peer, call.block(peer), Group.FIRST);
                rank.isend(peer, own, Group.FIRST);
            }
        });
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return call.size() * (call.size() - 1L);
    }
}
