package org.collsim.algorithm.han;

import static java.util.Objects.requireNonNull;
import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Layout.Members;

/** One of han's algorithms. */
abstract class HanSplit implements Algorithm {
    /** One rank's view of the two levels. */
    static final class Levels {
        /** Whether it acts across nodes, as all ranks with the root's place in their node do. */
        final boolean leads;

        final boolean isRoot;
        final boolean simple;
        final boolean consecutive;

        private final Rank rank;
        private final Invocation call;
        final Layout layout;
        final int node;
        final int lowSize;

        Levels(Rank rank, Invocation call) {
            this.rank = rank;
            this.call = call;
            layout = call.call().layout();
            int root = call.call().collective().isRooted() ? call.root() : 0;
            node = layout.nodeOf(rank.id(), call.size());
            lowSize = layout.low(node, call.size()).size();
            leads = layout.lowRank(rank.id(), call.size()) == layout.lowRank(root, call.size());
            isRoot = rank.id() == root;
            simple = ((HanChoice) call.selected()).isSimple();
            consecutive = layout.isConsecutive(call.size());
        }

        int lowRank() {
            return layout.lowRank(rank.id(), call.size());
        }

        Members ranksOf(int someNode) {
            return layout.low(someNode, call.size());
        }

        /** The ranks that have this one's place in their nodes, node by node. */
        Members peers() {
            return layout.up(lowRank(), call.size(), true);
        }

        /** The sub-call within this rank's node. */
        Dispatch low(Collective collective, Extent extent) {
            Dispatch usual = null;
            for (Dispatch nested : call.nested()) {
                SubCall sub = nested.madeAs();
                if (sub.on().isLow()
                        && is(sub, collective, extent)
                        && sub.call().commSize() == lowSize) {
                    if (sub.node() == node) {
                        return nested;
                    }
                    usual = usual == null ? nested : usual;
                }
            }
            return requireNonNull(usual);
        }

        Dispatch up(Collective collective, boolean blocking, Extent extent) {
            for (Dispatch nested : call.nested()) {
                SubCall sub = nested.madeAs();
                if (sub.on().isUp() && is(sub, collective, extent) && sub.call().blocking() == blocking) {
                    return nested;
                }
            }
            throw new IllegalStateException("han makes no such " + collective + " across nodes");
        }

        private static boolean is(SubCall sub, Collective collective, Extent extent) {
            return sub.call().collective() == collective && sub.extent() == extent;
        }

        Extent extentOf(int segment) {
            return call.segments().elements(segment) == call.segments().elements(0) ? SEGMENT : LAST_SEGMENT;
        }

        /** Makes a sub-call within the node; if that fails, a simple reduction makes the whole call again. */
        boolean callOrRetry(Collective collective, int segment, Slice send, Slice receive) {
            Dispatch low = low(collective, extentOf(segment));
            rank.call(low, send, receive);
            boolean retries = simple && low.returnsError();
            if (retries) {
                rank.call(call.nested(call.nested().size() - 1), call.input(), call.output());
            }
            return retries;
        }

        /** Copies each rank's block between its place in rank order and its place node by node. */
        void reorder(Blocks blocks, Buffer byRank, Buffer byNode, boolean toRankOrder) {
            rank.repeat(call.size(), place -> {
                Slice ranked = blocks.slice(
                        byRank, layout.low(place / lowSize, call.size()).rankAt(place % lowSize));
                Slice grouped = blocks.slice(byNode, place);
                rank.copy(toRankOrder ? grouped : ranked, toRankOrder ? ranked : grouped);
            });
        }
    }

    abstract void run(Rank rank, Invocation call, Levels levels);

    @Override
    public final void run(Rank rank, Invocation call) {
        run(rank, call, new Levels(rank, call));
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
