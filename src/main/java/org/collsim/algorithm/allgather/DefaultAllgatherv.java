package org.collsim.algorithm.allgather;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice;
import org.collsim.release.trait.MessageTrait;

/**
 * Allgatherv 1, {@code default}: basic's linear gatherv to rank 0, then a bcast of one element that covers all blocks.
 * Models {@code allgatherv_intra_basic_default} and {@code mca_coll_basic_gatherv_intra}.
 */
public final class DefaultAllgatherv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        rank.useTag(Tag.GATHERV);
        if (rank.id() == 0) {
            collect(rank, call);
        } else if (call.basicMoves(rank.id())) {
            rank.send(0, call.contribution(rank.id()));
        }
        rank.buildDatatype(rank.size());
        rank.call(call.nested(0), Slice.EMPTY, call.output());
    }

    private static void collect(Rank rank, Invocation call) {
        boolean postsAll = call.has(MessageTrait.GATHERV_POSTS_ALL);
        call.place(rank, call.contribution(0), call.block(0));
        rank.repeat(rank.size(), peer -> {
            if (peer == 0 || !call.basicMoves(peer)) {
                return;
            }
            if (postsAll) {
                rank.irecv(peer, call.block(peer), Group.FIRST);
            } else {
                rank.recv(peer, call.block(peer));
            }
        });
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1 + call.nestedMessages();
    }
}
