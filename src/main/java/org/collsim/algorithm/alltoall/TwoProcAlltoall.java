package org.collsim.algorithm.alltoall;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;

/** Alltoall 5, {@code two_proc}: one exchange. Models {@code alltoall_intra_two_procs}. */
public final class TwoProcAlltoall implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Peers peers = new Peers(call, me);
        rank.exchange(me ^ 1, peers.outgoing(me ^ 1), peers.incoming(me ^ 1));
        rank.copy(peers.outgoing(me), peers.incoming(me));
    }

    @Override
    public long messages(Invocation call) {
        return call.size();
    }
}
