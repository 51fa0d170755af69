package org.collsim.catalogue;

import static org.collsim.mpi.Collective.GATHERV;

import java.util.BitSet;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;

/**
 * The buffer through which the root of han's gatherv or scatterv passes the blocks of the other nodes, if some node's
 * blocks are not adjacent. Han means to leave the root's own node out of it, but leaves out the node whose lowest rank
 * equals that node's number, if there is one. The displacements are taken to be in rank order and without gaps.
 */
final class HanReordering {
    /** A layout that is a rule repeats itself, so its first ranks tell enough. */
    private static final int EXAMINED_RANKS = 1 << 16;

    private final Call call;
    private boolean used;
    private boolean mistaken;
    private double totalBytes;
    private double ownNodeBytes;
    private double skippedBytes;
    private boolean dataAfterOwnNode;

    HanReordering(Call call) {
        this.call = call;
        Layout layout = call.layout();
        int size = call.commSize();
        if (layout.isConsecutive(size)) {
            return;
        }
        int own = layout.nodeOf(call.root(), size);
        int skipped = layout.lowRank(own, size) == 0 ? layout.nodeOf(own, size) : -1;
        mistaken = skipped != own;
        used = layout.isByNode() && size > EXAMINED_RANKS;
        BitSet begun = new BitSet();
        int previous = -1;
        for (int rank = 0; rank < layout.listedRanks().orElse(Math.min(size, EXAMINED_RANKS)); rank++) {
            int node = layout.nodeOf(rank, size);
            long bytes = call.blockBytes(rank);
            if (bytes > 0) {
                used |= node != own && node != previous && begun.get(node);
                begun.set(node);
                previous = node;
                totalBytes += bytes;
                ownNodeBytes += node == own ? bytes : 0;
                skippedBytes += node == skipped ? bytes : 0;
                dataAfterOwnNode |= node > own;
            }
        }
    }

    boolean movesWrongData() {
        return used
                && mistaken
                && (skippedBytes > 0 || (ownNodeBytes > 0 && (call.collective() == GATHERV || dataAfterOwnNode)));
    }

    /** How much more a scatterv writes than the buffer holds. It has room for the other nodes' counts of the receive type. */
    double overrunBytes() {
        Arguments root = call.rootArguments();
        return used
                ? totalBytes - skippedBytes - (totalBytes - ownNodeBytes) * root.recvTypeBytes() / root.sendTypeBytes()
                : 0;
    }
}
