package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.GATHERV;
import static org.collsim.mpi.Outcome.HANG;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Star;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Layout.Members;

/**
 * Gatherv and scatterv. The root exchanges blocks with the ranks of its own node, and one message with the leader of each
 * other node, which has first learned the sizes of that node's blocks. Models {@code mca_coll_han_gatherv_intra} and
 * {@code mca_coll_han_scatterv_intra}, with basic's and libnbc's linear algorithms on the two levels.
 */
public final class HanUneven extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        boolean gathers = call.call().collective() == GATHERV;
        Members node = levels.ranksOf(levels.node);
        int leader = node.rankAt(levels.layout.lowRank(call.root(), call.size()));
        if (leader != call.root()) {
            Dispatch sizes = levels.low(GATHER, Extent.FIXED);
            rank.call(sizes, Slice.EMPTY, INCOMING.first(0));
            if (sizes.returnsError()) {
                rank.fail(HANG);
            }
        }
        Slice own = gathers ? call.contribution(rank.id()) : call.share(rank.id());
        if (!levels.leads) {
            if (own.bytes() > 0 && gathers) {
                rank.send(leader, own);
            } else if (own.bytes() > 0) {
                rank.recv(leader, own);
            }
            return;
        }
        // A leader keeps each block where the root does, but in a scratch buffer.
        Blocks blocks = gathers == levels.isRoot ? call.blocks() : call.sendBlocks();
        Buffer buffer = !levels.isRoot ? WORK : gathers ? RECEIVE : SEND;
        IntFunction<Data> ofNode = index -> blocksOf(levels.ranksOf(index), blocks, buffer);
        Members leaders = levels.peers();
        Slice kept = blocks.slice(buffer, leader);
        if (gathers) {
            call.place(rank, own, kept);
            Star.collect(rank, node, levels.lowRank(), index -> blocks.slice(buffer, node.rankAt(index)));
            if (levels.isRoot) {
                Star.collect(rank, leaders, levels.node, ofNode);
            } else if (ofNode.apply(levels.node).bytes() > 0) {
                rank.send(call.root(), ofNode.apply(levels.node));
            }
            return;
        }
        if (levels.isRoot) {
            rank.repeat(leaders.size(), index -> {
                if (index != levels.node) {
                    rank.isend(leaders.rankAt(index), ofNode.apply(index), Group.SECOND);
                }
            });
        } else {
            rank.irecv(call.root(), ofNode.apply(levels.node), Group.FIRST);
            rank.await(Group.FIRST);
        }
        call.place(rank, kept, own);
        rank.repeat(node.size(), index -> {
            Slice block = blocks.slice(buffer, node.rankAt(index));
            if (node.rankAt(index) != leader && block.bytes() > 0) {
                rank.send(node.rankAt(index), block);
            }
        });
        rank.await(Group.SECOND);
    }

    private static Data blocksOf(Members ranks, Blocks blocks, Buffer buffer) {
        return new Indexed(
                IntStream.range(0, ranks.size())
                        .mapToLong(index -> blocks.bytes(ranks.rankAt(index)))
                        .sum(),
                ranks.size(),
                index -> blocks.slice(buffer, ranks.rankAt(index)));
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages() + call.size();
    }
}
