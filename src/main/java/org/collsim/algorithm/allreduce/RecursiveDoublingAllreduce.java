package org.collsim.algorithm.allreduce;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Fold;

/**
 * Allreduce 3, {@code recursive_doubling}: whole vectors are swapped at distances 1, 2, 4 and so on, in log p rounds of
 * alpha + m beta + m gamma. It keeps rank order. Models {@code allreduce_intra_recursivedoubling}.
 */
public final class RecursiveDoublingAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Fold fold = Fold.of(rank.size());
        int member = fold.member(me);
        // Open MPI's two buffers trade places at each 0 bit, which decides whether a last copy is needed.
        boolean endsInOutput = (fold.rounds() - Integer.bitCount(member)) % 2 == 1;
        Slice partial = endsInOutput ? call.output() : call.output().in(WORK);
        rank.copy(call.input(), partial);
        if (!fold.reduceIntoUpper(rank, partial, partial.in(INCOMING))) {
            rank.recv(me + 1, call.output());
            return;
        }
        rank.repeat(fold.rounds(), round -> swap(rank, call, endsInOutput ? RECEIVE : WORK, round));
        if (fold.isPaired(me)) {
            rank.send(me - 1, partial);
        }
        if (!endsInOutput) {
            rank.copy(partial, call.output());
        }
    }

    /** Works everything out afresh, because what a loop captures is kept for each of a million ranks. */
    private static void swap(Rank rank, Invocation call, Buffer holder, int round) {
        Fold fold = Fold.of(rank.size());
        int peer = fold.upper(fold.member(rank.id()) ^ (1 << round));
        Slice partial = call.output().in(holder);
        rank.exchange(peer, partial, partial.in(INCOMING));
        rank.reduceInRankOrder(peer, partial.in(INCOMING), partial);
    }

    @Override
    public long messages(Invocation call) {
        Fold fold = Fold.of(call.size());
        return 2L * fold.pairs() + fold.exchanges();
    }
}
