package org.collsim.algorithm.alltoall;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.release.trait.MessageTrait;

/** Alltoallv 2, {@code pairwise}: as the alltoall, but the rank's own block comes first. Models {@code alltoallv_intra_pairwise}. */
public final class PairwiseAlltoallv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Peers peers = new Peers(call, rank.id());
        if (!call.has(MessageTrait.ALLTOALLV_SKIPS_ZERO_BYTES)) {
            rank.repeat(rank.size(), distance -> PairwiseAlltoall.shift(rank, peers, distance));
            return;
        }
        rank.repeat(rank.size(), distance -> {
            Slice outgoing = peers.outgoing(rank.ahead(distance));
            Slice incoming = peers.incoming(rank.behind(distance));
            if (incoming.bytes() > 0) {
                rank.irecv(rank.behind(distance), incoming, Group.FIRST);
            }
            if (outgoing.bytes() > 0) {
                rank.send(rank.ahead(distance), outgoing);
            }
            rank.await(Group.FIRST);
        });
    }

    @Override
    public long messages(Invocation call) {
        return (long) call.size() * call.size();
    }
}
