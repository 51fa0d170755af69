package org.collsim.algorithm.allgather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Powers;
import org.collsim.release.trait.SelectionTrait;

/**
 * Allgather 2, {@code bruck}: each rank keeps its blocks from its own upwards, doubles them by fetching those of the
 * rank just past them, and rotates the buffer at the end. With a radix k, as in 6.0, it fetches from k - 1 ranks at once.
 * Models {@code allgather_intra_bruck} and {@code allgather_intra_k_bruck}.
 */
public final class BruckAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int size = rank.size();
        int radix = radix(call);
        Blocks blocks = call.blocks();
        if (!call.inPlace() || me != 0) {
            rank.copy(call.contribution(me), call.block(0));
        }
        boolean blocking = !call.has(SelectionTrait.BRUCK_TAKES_RADIX);
        rank.repeat(Powers.levels(radix, size), level -> {
            int held = Powers.of(radix, level);
            rank.repeat(Math.min(radix - 1, (size - 1) / held), index -> {
                int distance = held * (index + 1);
                Slice outgoing = blocks.slice(RECEIVE, 0, Math.min(held, size - distance));
                rank.irecv(rank.ahead(distance), call.block(distance).withBytes(outgoing.bytes()), Group.FIRST);
                if (blocking) {
                    rank.send(rank.behind(distance), outgoing);
                } else {
                    rank.isend(rank.behind(distance), outgoing, Group.FIRST);
                }
            });
            rank.await(Group.FIRST);
        });
        if (me != 0) {
            Slice fromOwn = blocks.slice(RECEIVE, 0, size - me);
            rank.copy(fromOwn, fromOwn.in(WORK));
            rank.copy(blocks.slice(RECEIVE, size - me, size), blocks.slice(RECEIVE, 0, me));
            rank.copy(fromOwn.in(WORK), blocks.slice(RECEIVE, me, size));
        }
    }

    private static int radix(Invocation call) {
        return call.has(SelectionTrait.BRUCK_TAKES_RADIX) ? call.choice().fanout() : 2;
    }

    @Override
    public long messages(Invocation call) {
        long perRank = 0;
        for (long held = 1; held < call.size(); held *= radix(call)) {
            perRank += Math.min(radix(call) - 1, (call.size() - 1) / held);
        }
        return perRank * call.size();
    }
}
