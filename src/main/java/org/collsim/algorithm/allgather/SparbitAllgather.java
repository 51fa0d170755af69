package org.collsim.algorithm.allgather;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.mpi.Collective.ALLGATHERV;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Powers;
import org.collsim.algorithm.pattern.Ring;

/**
 * Allgather 7 and allgatherv 6, {@code sparbit}: distances halve while the blocks double, so most data goes to near
 * ranks. Each block is a message of its own. Models {@code allgather(v)_intra_sparbit}, faults included: the allgather
 * finds and sizes what it sends by the send count, and the allgatherv sizes the target of its local copy by it.
 */
public final class SparbitAllgather implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int size = rank.size();
        boolean isV = call.call().collective() == ALLGATHERV;
        Blocks sent = isV ? call.blocks() : Blocks.even(size, call.arguments().sendCount(), call.typeBytes());
        call.place(rank, call.contribution(me), isV ? ownBlockBySendCount(call, me) : call.block(me));
        rank.useTag(Tag.SPARBIT);
        int rounds = Powers.doublings(size);
        rank.repeat(rounds, round -> {
            int distance = 1 << (rounds - 1 - round);
            int missing = (size - 1) / distance - (size - 1) / (2 * distance);
            rank.repeat(missing, index -> {
                int outgoing = rank.behind(2 * index * distance);
                int incoming = rank.behind((2 * index + 1) * distance);
                if (call.blocks().elements(outgoing) > 0) {
                    rank.isend(rank.ahead(distance), sent.slice(RECEIVE, outgoing), Group.FIRST);
                }
                if (call.blocks().elements(incoming) > 0) {
                    rank.irecv(rank.behind(distance), call.block(incoming), Group.FIRST);
                }
            });
            rank.awaitUnchecked(Group.FIRST);
        });
    }

    private static Slice ownBlockBySendCount(Invocation call, int me) {
        long sendCount =
                call.contribution(me).bytes() / Math.max(1, call.arguments().sendTypeBytes());
        return call.block(me).withBytes(sendCount * call.typeBytes());
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
