package org.collsim.sim.engine;

import java.util.ArrayDeque;
import org.collsim.algorithm.Program;
import org.collsim.mpi.Layout;
import org.collsim.sim.match.Matcher;
import org.jspecify.annotations.Nullable;

/** The states of the ranks and nodes that are at work. Those that have not begun or have finished take no memory. */
final class Ranks {
    final Matcher matcher;

    private final Layout layout;
    private final @Nullable RankState[] states;
    private final @Nullable Node[] nodes;
    private final ArrayDeque<RankState> spare = new ArrayDeque<>();
    private int slots;

    /** {@code expected} is how many are likely to be at work at once. */
    Ranks(Layout layout, int size, int expected) {
        this.layout = layout;
        states = new RankState[size];
        nodes = new Node[layout.nodes(size)];
        matcher = new Matcher(expected);
    }

    /** The most that were at work at once. */
    int slots() {
        return slots;
    }

    @Nullable
    RankState find(int id) {
        return states[id];
    }

    /** A rank's state, which is a new one if it has none. */
    RankState get(int id) {
        RankState state = states[id];
        return state != null ? state : create(id);
    }

    /**
     * Reads what these messages' events will, to bring it into the cache. Misses overlap only if they do not depend on
     * each other, so each pass goes one pointer further. The result means nothing.
     */
    long touch(long[] envelopes, int count) {
        if (count == 0 || Math.abs(Envelope.source(envelopes[count - 1]) - Envelope.source(envelopes[0])) < 2 * count) {
            return 0; // The processor foresees ranks that come in order.
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (states[Envelope.source(envelopes[i])] == null ? 0 : 1)
                    + (states[Envelope.target(envelopes[i])] == null ? 0 : 1);
        }
        for (int i = 0; i < count; i++) {
            sum += touchState(states[Envelope.source(envelopes[i])])
                    + touchState(states[Envelope.target(envelopes[i])]);
        }
        for (int i = 0; i < count; i++) {
            RankState own = states[Pml.rankOf(envelopes[i])];
            RankState source = states[Envelope.source(envelopes[i])];
            Node node = own != null ? own.node : nodes[layout.nodeOf(Pml.rankOf(envelopes[i]), states.length)];
            sum += (source == null ? 0 : source.node.nicOut)
                    + (own == null ? 0 : matcher.touch(own.slot))
                    + (own == null || own.program == null ? 0 : own.program.tag())
                    + (node == null ? 0 : node.nicIn + node.placeOf(0));
        }
        for (int i = 0; i < count; i++) {
            RankState own = states[Pml.rankOf(envelopes[i])];
            sum += own == null || own.program == null ? 0 : own.program.touch();
        }
        return sum;
    }

    private static long touchState(@Nullable RankState state) {
        return state == null
                ? 0
                : state.slot + state.portOut + state.pending(Program.BLOCKING) + (state.started == null ? 0 : 1);
    }

    private RankState create(int id) {
        int nodeId = layout.nodeOf(id, states.length);
        Node node = nodes[nodeId];
        if (node == null) {
            node = new Node(nodeId, layout.low(nodeId, states.length));
            nodes[nodeId] = node;
        }
        RankState state = spare.pollLast();
        if (state == null) {
            state = new RankState(slots++, id, node);
            matcher.serve(slots);
        } else {
            state.reuse(id, node);
        }
        states[id] = state;
        return state;
    }

    /** Forgets a rank that has done nothing but post receives, which it can do again when a message comes. */
    void suspend(RankState rank) {
        rank.program = null;
        matcher.withdraw(rank.slot);
        release(rank, layout.ranksPerNode() == 1);
    }

    /** Forgets a rank if nothing can concern it any more. */
    void retire(RankState rank) {
        if (rank.isIdle() && matcher.isEmpty(rank.slot)) {
            release(rank, --rank.node.remaining == 0);
        }
    }

    private void release(RankState rank, boolean withNode) {
        states[rank.id] = null;
        spare.addLast(rank);
        if (withNode) {
            nodes[rank.node.id] = null;
        }
    }
}
