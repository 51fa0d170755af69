package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;

/** Allgather 6 and allgatherv 5, {@code two_proc}: one exchange. Models {@code allgather(v)_intra_two_procs}. */
public final class TwoProcAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        rank.exchange(me ^ 1, call.contribution(me), call.block(me ^ 1));
        call.place(rank, call.contribution(me), call.block(me));
    }

    @Override
    public long messages(Invocation call) {
        return call.size();
    }
}
