package org.collsim.algorithm.allreduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Fold;
import org.collsim.algorithm.pattern.Halving;

/**
 * Allreduce 6, {@code rabenseifner}: a reduce-scatter by halving, then an allgather that retraces it, in about 2 log p
 * alpha + 2 m beta. Models {@code allreduce_intra_redscat_allgather}.
 */
public final class RabenseifnerAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Fold fold = Fold.of(rank.size());
        Halving halving = halving(call);
        call.place(rank, call.input(), call.output());
        if (!halving.reduceScatter(rank)) {
            rank.recv(me - 1, call.output());
            return;
        }
        int member = fold.member(me);
        rank.repeat(fold.rounds(), undone -> {
            int rounds = halving.fold().rounds() - undone;
            int other = member ^ (1 << (rounds - 1));
            rank.exchange(halving.fold().lower(other), halving.piece(member, rounds), halving.piece(other, rounds));
        });
        if (fold.isPaired(me)) {
            rank.send(me + 1, call.output());
        }
    }

    private static Halving halving(Invocation call) {
        return new Halving(Fold.of(call.size()), RECEIVE, call.count(), call.typeBytes());
    }

    @Override
    public long messages(Invocation call) {
        Halving halving = halving(call);
        return halving.messages() + halving.fold().exchanges() + halving.fold().pairs();
    }
}
