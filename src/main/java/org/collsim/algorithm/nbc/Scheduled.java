package org.collsim.algorithm.nbc;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;

/** An algorithm of libnbc that moves the same data in the same order as a blocking one, but {@linkplain NbcRank in rounds}. */
public record Scheduled(Algorithm blocking) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        blocking.run(new NbcRank(rank, 0), call);
    }

    @Override
    public long messages(Invocation call) {
        return blocking.messages(call);
    }
}
