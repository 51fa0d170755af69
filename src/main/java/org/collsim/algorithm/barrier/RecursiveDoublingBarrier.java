package org.collsim.algorithm.barrier;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Fold;
import org.collsim.algorithm.pattern.Powers;

/**
 * Barrier 3, {@code recursive_doubling}: the largest power of two of ranks exchange at distances 1, 2, 4 and so on, and
 * each rank above them reports to one of those. Models {@code barrier_intra_recursivedoubling}.
 */
public final class RecursiveDoublingBarrier implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int members = Integer.highestOneBit(rank.size());
        if (me >= members) {
            rank.exchange(me - members, Slice.EMPTY, Slice.EMPTY);
            return;
        }
        boolean hasGuest = me + members < rank.size();
        if (hasGuest) {
            rank.recv(me + members, Slice.EMPTY);
        }
        rank.repeat(Powers.doublings(members), round -> rank.exchange(me ^ (1 << round), Slice.EMPTY, Slice.EMPTY));
        if (hasGuest) {
            rank.sendSynchronous(me + members, Slice.EMPTY);
        }
    }

    @Override
    public long messages(Invocation call) {
        Fold fold = Fold.of(call.size());
        return 2L * fold.pairs() + fold.exchanges();
    }
}
