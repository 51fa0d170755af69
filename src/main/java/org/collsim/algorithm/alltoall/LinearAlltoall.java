package org.collsim.algorithm.alltoall;

import java.util.function.IntConsumer;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.catalogue.FixedFault;

/**
 * Alltoall 1, {@code linear}, and 4, {@code linear_sync}: receives are posted up the ring and sends down it. The first
 * posts them all; the second keeps max requests of each open, and replaces whichever completes. Models {@code
 * alltoall_intra_basic_linear} and {@code alltoall_intra_linear_sync}.
 */
public final class LinearAlltoall implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Peers peers = new Peers(call, rank.id());
        int others = rank.size() - 1;
        int maxRequests = call.choice().maxRequests();
        rank.copy(peers.outgoing(rank.id()), peers.incoming(rank.id()));
        IntConsumer receive =
                index -> rank.irecv(rank.ahead(index + 1), peers.incoming(rank.ahead(index + 1)), Group.FIRST);
        IntConsumer send =
                index -> rank.isend(rank.behind(index + 1), peers.outgoing(rank.behind(index + 1)), Group.SECOND);
        if (FixedFault.ALLTOALL_RECEIVES_NOT_AWAITED.strikes(call.release(), call.choice(), call.call())) {
            withShiftedSlots(rank, peers, receive, send);
        } else {
            rank.waitAny(maxRequests > 0 ? Math.min(maxRequests, others) : others, others, receive, send);
        }
    }

    /** The first receive lands in the slot for sends, and the first send outside the array. */
    private static void withShiftedSlots(Rank rank, Peers peers, IntConsumer receive, IntConsumer send) {
        receive.accept(0);
        rank.isend(rank.behind(1), peers.outgoing(rank.behind(1)), Group.THIRD);
        rank.await(Group.FIRST);
        rank.repeat(rank.size() - 2, round -> {
            send.accept(round + 1);
            rank.await(Group.SECOND);
        });
        rank.repeat(rank.size() - 2, round -> receive.accept(round + 1));
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
