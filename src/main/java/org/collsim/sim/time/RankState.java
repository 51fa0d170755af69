package org.collsim.sim.time;

import java.util.Arrays;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Tag;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Members;
import org.jspecify.annotations.Nullable;

/** All that changes about one rank during a run, in one object, since each event touches most of it. */
final class RankState {
    /** A node's ranks, and when each resource that they share is next free. */
    static final class Node {
        long nicOut;
        long nicIn;
        long memory;

        private final Members ranks;

        private Node(Members ranks) {
            this.ranks = ranks;
        }

        /** Worked out, because looking at the other rank's state would be a cache miss. */
        boolean holds(int rank) {
            return ranks.indexOf(rank) >= 0;
        }
    }

    final int id;
    final Node node;

    /** When its processor is next free, which may be ahead of the present. */
    long clock;

    /** When each of its ports is next free. */
    long portOut;

    long portIn;
    long portWithin;

    /** How many of its eager messages and headers are waiting for a resource. */
    int delayed;

    /** Null once it has returned. */
    @Nullable
    Program program;

    /** Null until it starts a non-blocking call. */
    @Nullable
    Started started;

    int awaitedGroup;
    int allowedPending;

    // Fields and not an array, which would be a second object for each of a million ranks.
    private int pending0;
    private int pending1;
    private int pending2;
    private int pending3;

    private RankState(int id, Node node) {
        this.id = id;
        this.node = node;
    }

    /** The ranks of a communicator, on their nodes. */
    static RankState[] place(Layout layout, int size) {
        Node[] nodes = new Node[layout.nodes(size)];
        Arrays.setAll(nodes, node -> new Node(layout.low(node, size)));
        RankState[] ranks = new RankState[size];
        Arrays.setAll(ranks, id -> new RankState(id, nodes[layout.nodeOf(id, size)]));
        return ranks;
    }

    /** How many requests of a group have not completed. */
    int pending(int group) {
        return switch (group) {
            case 0 -> pending0;
            case 1 -> pending1;
            case 2 -> pending2;
            default -> pending3;
        };
    }

    void addPending(int tag, int group, int change) {
        if (started != null && Started.owns(tag)) {
            started.pending[tag - Tag.STARTED] += change;
            return;
        }
        switch (group) {
            case 0 -> pending0 += change;
            case 1 -> pending1 += change;
            case 2 -> pending2 += change;
            default -> pending3 += change;
        }
    }
}
