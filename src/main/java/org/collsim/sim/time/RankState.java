package org.collsim.sim.time;

import org.collsim.algorithm.Program;
import org.collsim.sim.machine.Machine;
import org.jspecify.annotations.Nullable;

/** All that changes about one rank during a run, in one object, since each event touches most of it. */
final class RankState {
    /** A node's ranks, which are evenly spaced, and when each resource that they share is next free. */
    static final class Node {
        long nicOut;
        long nicIn;
        long memory;

        private final int firstRank;
        private int lastRank;
        private int stride = 1;

        private Node(int firstRank) {
            this.firstRank = firstRank;
            lastRank = firstRank;
        }

        /** Worked out, because looking at the other rank's state would be a cache miss. */
        boolean holds(int rank) {
            return rank >= firstRank && rank <= lastRank && (stride == 1 || (rank - firstRank) % stride == 0);
        }

        private void add(int rank) {
            stride = rank - lastRank;
            lastRank = rank;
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
    static RankState[] place(Machine machine, int size) {
        Node[] nodes = new Node[machine.layout().nodes(size)];
        RankState[] ranks = new RankState[size];
        for (int id = 0; id < size; id++) {
            int node = machine.nodeOf(id, size);
            if (nodes[node] == null) {
                nodes[node] = new Node(id);
            } else {
                nodes[node].add(id);
            }
            ranks[id] = new RankState(id, nodes[node]);
        }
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

    void addPending(int group, int change) {
        switch (group) {
            case 0 -> pending0 += change;
            case 1 -> pending1 += change;
            case 2 -> pending2 += change;
            default -> pending3 += change;
        }
    }
}
