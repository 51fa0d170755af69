package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Ring;

/**
 * Allgather 8, {@code direct-messaging}: every rank sends its block to every other at once. Models {@code
 * allgather_direct_messaging}, which sizes its sends by the send arguments even with {@code MPI_IN_PLACE}.
 */
public final class DirectAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Slice outgoing = call.contribution(me).withBytes(call.arguments().sendBytes());
        call.place(rank, outgoing, call.block(me));
        rank.repeat(rank.size() - 1, round -> {
            int peer = rank.ahead(round + 1);
            rank.irecv(peer, call.block(peer), Group.FIRST);
            rank.isend(peer, outgoing, Group.FIRST);
        });
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
