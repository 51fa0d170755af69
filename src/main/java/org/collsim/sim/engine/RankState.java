package org.collsim.sim.engine;

import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.Tag;
import org.jspecify.annotations.Nullable;

/** All that changes about one rank during a run, in one object, since each event touches most of it. */
final class RankState {
    /** Its place in the matcher, which passes to another rank with this object. */
    final int slot;

    int id;
    Node node;

    /** When its processor is next free, which may be ahead of the present. */
    long clock;

    /** When each of its ports is next free. */
    long portOut;

    long portIn;
    long portWithin;

    /** How many of its eager messages and headers have claimed a resource and not arrived. */
    int delayed;

    /** How many of them have not arrived. */
    int underWay;

    /** Its part of {@link Node#flows}. */
    int flows;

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

    RankState(int slot, int id, Node node) {
        this.slot = slot;
        this.id = id;
        this.node = node;
    }

    /** Makes an {@linkplain #isIdle idle} object, or one of a rank that has only posted receives, that of another rank. */
    void reuse(int newId, Node newNode) {
        id = newId;
        node = newNode;
        clock = 0;
        portOut = 0;
        portIn = 0;
        portWithin = 0;
        pending0 = 0;
        pending1 = 0;
        pending2 = 0;
        pending3 = 0;
    }

    /** Whether it has returned, and nothing that it sent or posted is still open. */
    boolean isIdle() {
        return program == null && started == null && (underWay | pending0 | pending1 | pending2 | pending3) == 0;
    }

    /** Its sends no longer weigh on the NIC once it has waited. */
    void endFlows() {
        if (flows > 0) {
            node.flows -= flows;
            flows = 0;
        }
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
