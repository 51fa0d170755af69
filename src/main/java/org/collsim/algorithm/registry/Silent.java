package org.collsim.algorithm.registry;

import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Outcome.OK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;

/** A call that posts nothing: it fails at once, has no data, or has one rank, which copies its input as coll/self does. */
record Silent(Outcome outcome) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Collective collective = call.call().collective();
        if (outcome != OK) {
            rank.fail(outcome);
        } else if (rank.size() == 1 && collective.allowsInPlace() && collective != EXSCAN) {
            call.place(rank, call.contribution(0), call.block(0));
        }
    }

    @Override
    public long messages(Invocation call) {
        return 0;
    }
}
