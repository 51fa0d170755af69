package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.release.trait.MessageTrait;

/** Barrier 2, {@code double_ring}: a token goes round twice from rank 0. Models {@code barrier_intra_doublering}. */
public final class DoubleRingBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        boolean starts = rank.id() == 0;
        int left = starts && call.has(MessageTrait.DOUBLE_RING_CLOSES_WITH_ANY_SOURCE)
                ? Program.ANY_SOURCE
                : rank.behind(1);
        if (!starts) {
            rank.recv(left, Slice.EMPTY);
        }
        rank.send(rank.ahead(1), Slice.EMPTY);
        rank.recv(left, Slice.EMPTY);
        rank.sendSynchronous(rank.ahead(1), Slice.EMPTY);
        if (starts) {
            rank.recv(left, Slice.EMPTY);
        }
    }

    @Override
    public long messages(Invocation call) {
        return 2L * call.size();
    }
}
