package org.collsim.algorithm.allgather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.mpi.Collective.ALLGATHERV;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Allgather 5 and allgatherv 4, {@code neighbor}: an even number of ranks pair up, and then pass pairs of blocks to the
 * left and the right neighbour in turn, in p / 2 rounds. Models {@code allgather(v)_intra_neighborexchange}.
 */
public final class NeighborAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int partner = me ^ 1;
        int outsider = me % 2 == 0 ? rank.behind(1) : rank.ahead(1);
        call.place(rank, call.contribution(me), call.block(me));
        rank.exchange(partner, call.block(me), call.block(partner));
        rank.repeat(rank.size() / 2 - 1, round -> {
            if (call.call().collective() == ALLGATHERV) {
                rank.buildDatatype(2);
                rank.buildDatatype(2);
            }
            rank.exchange(round % 2 == 0 ? outsider : partner, pair(rank, call, round), pair(rank, call, round + 1));
        });
    }

    /** The pairs in the order a rank gets them: its own, then ever farther ones from alternate sides. */
    private static Slice pair(Rank rank, Invocation call, int turn) {
        int distance = (turn + 1) & ~1;
        int first = (turn % 2 == rank.id() % 2 ? rank.ahead(distance) : rank.behind(distance)) & ~1;
        return call.blocks().slice(RECEIVE, first, first + 2);
    }

    @Override
    public long messages(Invocation call) {
        return (long) call.size() * (call.size() / 2);
    }
}
