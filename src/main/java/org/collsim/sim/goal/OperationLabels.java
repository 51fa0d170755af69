package org.collsim.sim.goal;

/** One rank's operations by the {@linkplain GoalScanner#label codes} of their labels, in an open hash table. */
final class OperationLabels {
    static final int NONE = -1;

    /** Pairs of a code, which is never 0, and an operation. */
    private long[] table;

    private int size;

    OperationLabels(int expected) {
        table = new long[8 * Integer.highestOneBit(expected + 1)];
    }

    int size() {
        return size;
    }

    int get(long code) {
        int at = find(code);
        return table[at] == 0 ? NONE : (int) table[at + 1];
    }

    /** False if the label is taken. */
    boolean add(long code, int operation) {
        int at = find(code);
        if (table[at] != 0) {
            return false;
        }
        table[at] = code;
        table[at + 1] = operation;
        if (4L * ++size > table.length) {
            long[] old = table;
            table = new long[2 * old.length];
            for (int from = 0; from < old.length; from += 2) {
                if (old[from] != 0) {
                    System.arraycopy(old, from, table, find(old[from]), 2);
                }
            }
        }
        return true;
    }

    private int find(long code) {
        int mask = table.length - 2;
        int at = (int) ((code * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
        while (table[at] != 0 && table[at] != code) {
            at = (at + 2) & mask;
        }
        return at;
    }
}
