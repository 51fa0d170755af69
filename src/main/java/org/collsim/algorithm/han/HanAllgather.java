package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;

import java.util.function.IntFunction;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Star;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Layout.Members;

/** A gather within each node, an allgather across nodes, and a bcast within each. Both algorithms send the same, unless 6.0 pipelines a large simple one. */
public final class HanAllgather extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        HanChoice choice = (HanChoice) call.selected();
        Blocks pieces = Blocks.atMost(
                choice.elementsPerPiece(call.release(), call.call(), call.arguments()), call.count(), call.typeBytes());
        if (pieces.number() > 1) {
            pipeline(rank, call, levels, pieces);
        } else {
            Buffer target = levels.consecutive ? RECEIVE : INCOMING;
            Slice ofNode = choice.isLargeAllgather(call.release(), call.call())
                    ? call.blocks().slice(target, levels.node * levels.lowSize)
                    : WORK.first(0);
            gather(rank, call, levels, BLOCK, call.contribution(rank.id()), ofNode);
            if (levels.leads) {
                rank.call(levels.up(ALLGATHER, true, NODE_BLOCKS), ofNode, target.first(0));
                if (!levels.consecutive) {
                    levels.reorder(call.blocks(), RECEIVE, INCOMING, true);
                }
            }
        }
        rank.call(levels.low(BCAST, ALL_BLOCKS), Slice.EMPTY, call.output());
    }

    private static void gather(Rank rank, Invocation call, Levels levels, Extent extent, Slice own, Slice ofNode) {
        if (call.inPlace() && levels.leads) {
            rank.copy(own, ofNode.withBytes(own.bytes()));
        }
        rank.call(levels.low(GATHER, extent), own, ofNode);
    }

    /** Each piece is gathered within its node and then on node 0, which spreads it while the next is gathered. */
    private static void pipeline(Rank rank, Invocation call, Levels levels, Blocks pieces) {
        Members leaders = levels.peers();
        IntFunction<Extent> extent = piece -> pieces.bytes(piece) == pieces.bytes(0) ? SEGMENT : LAST_SEGMENT;
        rank.repeat(pieces.number() + 1, piece -> {
            Buffer spread = Buffer.alternating(piece - 1);
            boolean spreads = levels.leads && piece > 0;
            if (spreads) {
                rank.start(levels.up(BCAST, false, extent.apply(piece - 1)), Slice.EMPTY, spread.first(0));
            }
            if (piece < pieces.number()) {
                Blocks nodes = Blocks.even(leaders.size(), levels.lowSize, pieces.bytes(piece));
                Buffer gathered = Buffer.alternating(piece);
                Slice ofNode = nodes.slice(levels.isRoot ? gathered : WORK, 0);
                gather(
                        rank,
                        call,
                        levels,
                        extent.apply(piece),
                        call.contribution(rank.id()).after(pieces.offset(piece)).withBytes(pieces.bytes(piece)),
                        ofNode);
                if (levels.isRoot) {
                    Star.collect(rank, leaders, 0, node -> nodes.slice(gathered, node));
                } else if (levels.leads) {
                    rank.isend(0, ofNode, Group.FIRST);
                    rank.await(Group.FIRST);
                }
            }
            if (spreads) {
                rank.awaitStarted();
                long bytes = pieces.bytes(piece - 1);
                rank.copy(
                        spread.first(bytes * call.size()),
                        new Indexed(
                                bytes * call.size(),
                                call.size(),
                                place -> call.block(levels.ranksOf(place / levels.lowSize)
                                                .rankAt(place % levels.lowSize))
                                        .after(pieces.offset(piece - 1))
                                        .withBytes(bytes)));
            }
        });
    }
}
