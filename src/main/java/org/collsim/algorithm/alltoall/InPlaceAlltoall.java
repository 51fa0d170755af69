package org.collsim.algorithm.alltoall;

import static org.collsim.algorithm.Slice.Buffer.SPARE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.release.trait.MessageTrait;

/**
 * What every alltoall and alltoallv algorithm turns to with {@code MPI_IN_PLACE}: pairs of ranks swap one block at a
 * time through a spare block. Models {@code mca_coll_base_alltoall(v)_intra_basic_inplace}.
 */
public final class InPlaceAlltoall implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Peers peers = new Peers(call, rank.id());
        if (call.has(MessageTrait.IN_PLACE_ALLTOALL_BY_DISTANCE)) {
            rank.repeat(rounds(rank, call, peers), round -> swapBothWays(rank, peers, round + 1));
        } else {
            rank.repeat(rank.size(), peer -> swap(rank, peers, peer));
        }
    }

    /** A rank whose spare block is too small leaves at the first block that does not fit. */
    private static int rounds(Rank rank, Invocation call, Peers peers) {
        if (!call.has(MessageTrait.IN_PLACE_SPARE_IS_OWN_BLOCK)) {
            return rank.size() / 2;
        }
        long spareBytes = peers.incoming(rank.id()).bytes();
        int rounds = 0;
        while (spareBytes > 0
                && rounds < rank.size() / 2
                && peers.incoming(rank.ahead(rounds + 1)).bytes() <= spareBytes) {
            rounds++;
        }
        return rounds;
    }

    private static void swap(Rank rank, Peers peers, int peer) {
        Slice block = peers.incoming(peer);
        if (peer != rank.id() && block.bytes() > 0) {
            rank.copy(block, SPARE.first(block.bytes()));
            rank.exchange(peer, SPARE.first(block.bytes()), block);
        }
    }

    /** Everything moves down the ring first, and then up, so one spare block serves two peers. */
    private static void swapBothWays(Rank rank, Peers peers, int distance) {
        int right = rank.ahead(distance);
        int left = rank.behind(distance);
        Slice ofRight = peers.incoming(right);
        Slice ofLeft = peers.incoming(left);
        Slice saved = SPARE.first(ofRight.bytes());
        if (ofRight.bytes() > 0) {
            rank.copy(ofRight, saved);
            rank.irecv(right, ofRight, Group.FIRST);
        }
        if (left != right && ofLeft.bytes() > 0) {
            rank.send(left, ofLeft);
            rank.await(Group.FIRST);
            rank.irecv(left, ofLeft, Group.FIRST);
        }
        if (ofRight.bytes() > 0) {
            rank.send(right, saved);
        }
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return Ring.messages(call.size());
    }
}
