package org.collsim.algorithm.alltoall;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;

/**
 * Alltoall 2, {@code pairwise}: round k sends k ranks ahead and receives from k behind; the last is the local copy.
 * Models {@code alltoall_intra_pairwise}.
 */
public final class PairwiseAlltoall implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Peers peers = new Peers(call, rank.id());
        rank.repeat(rank.size(), round -> shift(rank, peers, round + 1));
    }

    static void shift(Rank rank, Peers peers, int distance) {
        int dest = rank.ahead(distance);
        int source = rank.behind(distance);
        rank.sendRecv(dest, peers.outgoing(dest), source, peers.incoming(source));
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
