package org.collsim.algorithm.basic;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;

/**
 * A reduce into a scratch buffer of rank 0, even with MPI_IN_PLACE, then a linear scatterv. Models the second half of
 * {@code mca_coll_basic_reduce_scatter_intra}.
 */
public final class ReduceThenScatterv implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Blocks blocks = call.blocks();
        rank.call(call.nested(0), blocks.all(call.inputBuffer()), blocks.all(WORK));
        rank.useTag(Tag.SCATTERV);
        if (rank.id() == 0) {
            rank.repeat(rank.size(), owner -> {
                if (owner == 0) {
                    rank.copy(blocks.slice(WORK, 0), call.share(0));
                } else if (call.basicMoves(owner)) {
                    rank.send(owner, blocks.slice(WORK, owner));
                }
            });
        } else if (call.basicMoves(rank.id())) {
            rank.recv(0, call.share(rank.id()));
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages() + call.size() - 1;
    }
}
