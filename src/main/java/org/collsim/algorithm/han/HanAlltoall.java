package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.SPARE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.function.IntFunction;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.alltoall.Peers;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.Buffering;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Layout.Members;

/**
 * Alltoall and alltoallv, {@code smsc}. For each node in turn, a rank reads from the send buffers of its own node all that
 * is meant for its peer there, and exchanges it with that peer. Models {@code mca_coll_han_alltoall(v)_using_smsc}.
 */
public final class HanAlltoall extends HanSplit {
    /** Alltoallv keeps so many receives and as many sends under way. */
    private static final int WINDOW = 4;

    /** Each of its messages begins with its own length. */
    private static final int HEADER_BYTES = 4;

    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Buffering buffering = ((HanChoice) call.selected()).buffering();
        boolean even = call.call().collective() == ALLTOALL;
        Peers blocks = new Peers(call, rank.id());
        Members peers = levels.peers();
        int nodes = peers.size();
        int width = levels.lowSize;
        IntFunction<Slice> incoming = node -> blocks.incoming(node * width, (node + 1) * width);
        if (!even || !buffering.repeated()) {
            rank.call(levels.low(ALLGATHER, Extent.FIXED), Slice.EMPTY, INCOMING.first(0));
        }
        if (even) {
            rank.repeat(nodes, round -> {
                int node = partner(levels.node, round, nodes);
                rank.irecv(peers.rankAt(node), incoming.apply(node), Group.FIRST);
            });
        }
        int stages = Math.min(nodes, buffering.stages());
        rank.repeat(nodes, round -> {
            int node = partner(levels.node, round, nodes);
            int peer = peers.rankAt(node);
            long packed = 0;
            for (int place = 0; place < width; place++) {
                int neighbour = levels.node * width + place;
                Slice read = WORK.slice(packed, call.call().blockBytes(neighbour, peer));
                rank.swapMapped(neighbour, blocks.outgoing(node * width + place), read);
                packed += read.bytes();
            }
            if (!even) {
                exchangeInChunks(
                        rank, peer, WORK.first(packed), incoming.apply(node), Math.max(16, buffering.packBytes()));
            } else if (stages > 1) {
                rank.awaitAllBut(stages - 1, Group.SECOND);
                rank.isend(peer, WORK.first(packed), Group.SECOND);
            } else {
                rank.send(peer, WORK.first(packed));
            }
        });
        rank.await(Group.SECOND);
        rank.await(Group.FIRST);
        rank.call(levels.low(BARRIER, Extent.FIXED), Slice.EMPTY, Slice.EMPTY);
    }

    /** Two nodes whose numbers add up to the same meet in the same round, give or take one; a node meets itself last. */
    private static int partner(int node, int round, int nodes) {
        return round == nodes - 1 ? node : Math.floorMod(round - node + (round < 2L * node % nodes ? 0 : 1), nodes);
    }

    /** Han posts a new receive after each chunk but the last, and cancels those that are left over. */
    private static void exchangeInChunks(Rank rank, int peer, Slice outgoing, Slice incoming, long packBytes) {
        long payload = packBytes - HEADER_BYTES;
        long sends = (outgoing.bytes() + payload - 1) / payload;
        long chunks = (incoming.bytes() + payload - 1) / payload;
        long receives = chunks == 0 ? 0 : chunks + WINDOW - 1;
        Slice header = SPARE.first(HEADER_BYTES);
        rank.repeat((int) ((Math.max(sends, receives) + WINDOW - 1) / WINDOW), lap -> {
            long first = (long) lap * WINDOW;
            rank.await(Group.FIRST);
            for (long chunk = first; chunk < Math.min(receives, first + WINDOW); chunk++) {
                if (chunk < chunks) {
                    Slice into = chunk(incoming, chunk, payload);
                    rank.irecv(peer, new Indexed(packBytes, 2, piece -> piece == 0 ? header : into), Group.FIRST);
                } else {
                    rank.irecvCancelled(peer, packBytes);
                }
            }
            rank.await(Group.SECOND);
            for (long chunk = first; chunk < Math.min(sends, first + WINDOW); chunk++) {
                rank.isend(peer, header.then(chunk(outgoing, chunk, payload)), Group.SECOND);
            }
        });
        rank.await(Group.FIRST);
        rank.await(Group.SECOND);
    }

    private static Slice chunk(Slice data, long index, long payloadBytes) {
        Slice rest = data.after(index * payloadBytes);
        return rest.withBytes(Math.min(payloadBytes, rest.bytes()));
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages() + Ring.messages(call.size());
    }
}
