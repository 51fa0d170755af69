package org.collsim.algorithm.reduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Fold;
import org.collsim.algorithm.pattern.Halving;

/**
 * Reduce 7, {@code rabenseifner}: a reduce-scatter by halving, then a binomial gather that retraces it towards the root.
 * Models {@code reduce_intra_redscat_gather}.
 */
public final class RabenseifnerReduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int root = call.root();
        Halving halving = halving(call, me == root ? RECEIVE : WORK);
        Fold fold = halving.fold();
        call.place(rank, call.input(), call.input().in(halving.buffer()));
        boolean hasPiece = halving.reduceScatter(rank);
        // A root that sat out the halving takes over from rank 0.
        boolean rootTakesOver = fold.isPaired(root) && root % 2 == 1;
        int rootMember = rootTakesOver ? 0 : fold.member(root);
        if (rootTakesOver && me == 0) {
            rank.send(root, halving.piece(0, fold.rounds()));
        } else if (rootTakesOver && me == root) {
            rank.recv(0, halving.piece(0, fold.rounds()));
            gather(rank, halving, 0, rootMember, root);
        } else if (hasPiece) {
            gather(rank, halving, fold.member(me), rootMember, root);
        }
    }

    /** A member collects while its high bits are the root's, and sends what it has at the first that differs. */
    private static void gather(Rank rank, Halving halving, int member, int rootMember, int root) {
        Fold fold = halving.fold();
        int differingBits = Integer.SIZE - Integer.numberOfLeadingZeros(member ^ rootMember);
        rank.repeat(fold.rounds() - differingBits, undone -> {
            int rounds = fold.rounds() - undone;
            int other = member ^ (1 << (rounds - 1));
            rank.recv(fold.lower(other), halving.piece(other, rounds));
        });
        if (differingBits > 0) {
            int other = member ^ (1 << (differingBits - 1));
            rank.send(other == rootMember ? root : fold.lower(other), halving.piece(member, differingBits));
        }
    }

    private static Halving halving(Invocation call, Buffer buffer) {
        return new Halving(Fold.of(call.size()), buffer, call.count(), call.typeBytes());
    }

    @Override
    public long messages(Invocation call) {
        Halving halving = halving(call, WORK);
        return halving.messages() + halving.fold().members();
    }
}
