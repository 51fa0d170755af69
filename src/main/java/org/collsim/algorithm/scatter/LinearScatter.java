package org.collsim.algorithm.scatter;

import static org.collsim.algorithm.Slice.Buffer.SEND;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Scatter 1, {@code basic_linear}, and 3, {@code linear_nb}: the root sends each block in rank order. The first always
 * blocks; the second only for ranks that are a multiple of max requests, if that is above 1. Models {@code
 * scatter_intra_basic_linear} and {@code scatter_intra_linear_nb}.
 */
public record LinearScatter(boolean blocking) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (rank.id() != call.root()) {
            rank.recv(call.root(), call.output());
            return;
        }
        int maxRequests = call.choice().maxRequests();
        rank.repeat(rank.size(), peer -> {
            Slice block = call.sendBlocks().slice(SEND, peer);
            if (peer == rank.id()) {
                call.place(rank, block, call.output());
            } else if (blocking || (maxRequests > 1 && peer % maxRequests == 0)) {
                rank.send(peer, block);
            } else {
                rank.isend(peer, block, Group.FIRST);
            }
        });
        rank.await(Group.FIRST);
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
