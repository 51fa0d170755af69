package org.collsim.algorithm.allgather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/**
 * Allgatherv 2, {@code bruck}: as the allgather, but indexed datatypes put each block straight in its place. Models
 * {@code allgatherv_intra_bruck}.
 */
public final class BruckAllgatherv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        call.place(rank, call.contribution(me), call.block(me));
        rank.repeat(Powers.doublings(rank.size()), round -> {
            int distance = 1 << round;
            int moved = Math.min(distance, rank.size() - distance);
            int source = rank.ahead(distance);
            rank.buildDatatype(moved);
            rank.buildDatatype(moved);
            rank.sendRecv(
                    rank.behind(distance),
                    call.blocks().around(RECEIVE, me, moved),
                    source,
                    call.blocks().around(RECEIVE, source, moved));
        });
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
