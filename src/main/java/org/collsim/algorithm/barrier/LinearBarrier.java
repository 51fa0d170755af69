package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Barrier 1, {@code linear}: all report to rank 0, which then releases each. Models {@code barrier_intra_basic_linear}. */
public final class LinearBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (rank.id() > 0) {
            rank.send(0, Slice.EMPTY);
            rank.recv(0, Slice.EMPTY);
            return;
        }
        rank.repeat(rank.size() - 1, round -> rank.irecv(Program.ANY_SOURCE, Slice.EMPTY, Group.FIRST));
        rank.await(Group.FIRST);
        rank.repeat(rank.size() - 1, round -> rank.send(round + 1, Slice.EMPTY));
    }

    @Override
    public long messages(Invocation call) {
        return 2L * (call.size() - 1);
    }
}
