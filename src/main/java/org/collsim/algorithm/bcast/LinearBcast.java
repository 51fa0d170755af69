package org.collsim.algorithm.bcast;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Bcast 1, {@code basic_linear}: the root sends to all at once. Models {@code bcast_intra_basic_linear}. */
public final class LinearBcast implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        bcast(rank, call.output(), call.root());
    }

    /** The algorithm itself, for those that run it without selection. */
    public static void bcast(Rank rank, Slice vector, int root) {
        if (rank.id() != root) {
            rank.recv(root, vector);
            return;
        }
        rank.repeat(rank.size(), peer -> {
            if (peer != root) {
                rank.isend(peer, vector, Group.FIRST);
            }
        });
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
