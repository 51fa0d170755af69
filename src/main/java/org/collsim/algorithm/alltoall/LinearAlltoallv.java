package org.collsim.algorithm.alltoall;

import static org.collsim.mpi.Collective.ALLTOALLV;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.release.trait.MessageTrait;

/**
 * Alltoallv 1, {@code basic_linear}, and basic's alltoallw: all receives and then all sends are posted, both in rank order. Models {@code
 * alltoallv_intra_basic_linear}.
 */
public final class LinearAlltoallv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        Peers peers = new Peers(call, me);
        rank.copy(peers.outgoing(me), peers.incoming(me));
        rank.repeat(rank.size(), peer -> {
            if (peer != me && isPosted(call, peers.recvCount(peer), peers.incoming(peer))) {
                rank.irecv(peer, peers.incoming(peer), Group.FIRST);
            }
        });
        rank.repeat(rank.size(), peer -> {
            if (peer != me && isPosted(call, peers.sendCount(peer), peers.outgoing(peer))) {
                rank.isend(peer, peers.outgoing(peer), Group.FIRST);
            }
        });
        rank.await(Group.FIRST);
    }

    private static boolean isPosted(Invocation call, long count, Slice block) {
        return block.bytes() > 0
                || (call.call().collective() == ALLTOALLV
                        && !call.has(
                                count == 0
                                        ? MessageTrait.ALLTOALLV_LINEAR_SKIPS_ZERO_COUNTS
                                        : MessageTrait.ALLTOALLV_SKIPS_ZERO_BYTES));
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
