package org.collsim.sim.goal;

import java.nio.file.Path;
import org.collsim.sim.match.IntRecords;

/** A GOAL schedule: every rank's sends, receives and calculations, numbered in file order, and what each waits for. */
public final class Schedule {
    /** In the order in which LogGOPSim queues operations that are freed together. */
    static final int SEND = 0;

    static final int RECV = 1;
    static final int CALC = 2;

    static final int END = -1;

    private static final int RANK_AND_KIND = 0;
    private static final int PEER = 1;
    private static final int TAG = 2;
    private static final int AMOUNT = 3;
    private static final int PREREQUISITES = 5;
    private static final int FIRST_EDGE = 6;

    private static final int DEPENDENT = 0;
    private static final int NEXT_EDGE = 1;

    private final int ranks;
    private final IntRecords operations = new IntRecords(7);
    private final IntRecords edges = new IntRecords(2);
    private int size;

    Schedule(int ranks) {
        this.ranks = ranks;
    }

    /** Reads GOAL text; a fault is an {@code InputException} with its line. */
    public static Schedule read(Path file) {
        return GoalReader.read(file);
    }

    public int ranks() {
        return ranks;
    }

    int size() {
        return size;
    }

    /** The amount is bytes, or a calculation's nanoseconds. */
    int add(int rank, int kind, long amount, int peer, int tag) {
        int operation = operations.allocate();
        operations.set(operation, RANK_AND_KIND, rank << 2 | kind);
        operations.set(operation, PEER, peer);
        operations.set(operation, TAG, tag);
        operations.setLong(operation, AMOUNT, amount);
        operations.set(operation, PREREQUISITES, 0);
        operations.set(operation, FIRST_EDGE, END);
        size++;
        return operation;
    }

    /** Makes an operation wait until another has started ({@code irequires}) or is done ({@code requires}). */
    void require(int dependent, int prerequisite, boolean startSuffices) {
        int edge = edges.allocate();
        edges.set(edge, DEPENDENT, startSuffices ? ~dependent : dependent);
        edges.set(edge, NEXT_EDGE, firstEdge(prerequisite));
        operations.set(prerequisite, FIRST_EDGE, edge);
        operations.set(dependent, PREREQUISITES, prerequisites(dependent) + 1);
    }

    int rank(int operation) {
        return operations.get(operation, RANK_AND_KIND) >> 2;
    }

    int kind(int operation) {
        return operations.get(operation, RANK_AND_KIND) & 3;
    }

    int peer(int operation) {
        return operations.get(operation, PEER);
    }

    int tag(int operation) {
        return operations.get(operation, TAG);
    }

    long amount(int operation) {
        return operations.getLong(operation, AMOUNT);
    }

    int prerequisites(int operation) {
        return operations.get(operation, PREREQUISITES);
    }

    /** The last dependency line that names an operation as the prerequisite, or END. */
    int firstEdge(int operation) {
        return operations.get(operation, FIRST_EDGE);
    }

    /** The line before it that does so, or END. */
    int nextEdge(int edge) {
        return edges.get(edge, NEXT_EDGE);
    }

    boolean startSuffices(int edge) {
        return edges.get(edge, DEPENDENT) < 0;
    }

    int dependent(int edge) {
        int dependent = edges.get(edge, DEPENDENT);
        return dependent < 0 ? ~dependent : dependent;
    }
}
