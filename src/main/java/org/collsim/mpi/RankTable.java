package org.collsim.mpi;

import java.util.Arrays;
import org.collsim.mpi.Layout.Members;

/** The node of each rank, listed one by one, with the ranks grouped by node and by their place within a node. */
final class RankTable {
    /** Ranks sorted by a key, and where each key's ranks begin. */
    private static final class Groups {
        final int[] ranks;
        final int[] starts;

        Groups(int[] keys) {
            starts = new int[Arrays.stream(keys).max().orElse(0) + 2];
            for (int key : keys) {
                starts[key + 1]++;
            }
            Arrays.parallelPrefix(starts, Integer::sum);
            int[] next = starts.clone();
            ranks = new int[keys.length];
            for (int rank = 0; rank < keys.length; rank++) {
                ranks[next[keys[rank]]++] = rank;
            }
        }

        int count() {
            return starts.length - 1;
        }

        Members get(int key) {
            return new Members.Listed(ranks, starts[key], starts[key + 1]);
        }
    }

    /** Nodes are numbered in the order of their first ranks. */
    final int[] nodeOf;

    final int[] lowRankOf;
    final boolean consecutive;
    private final Groups byNode;
    private final Groups byLowRank;

    /** Equal labels, which are below the array's length or 256, share a node. */
    RankTable(int[] labels) {
        nodeOf = new int[labels.length];
        lowRankOf = new int[labels.length];
        int[] numberPlusOne = new int[Math.max(256, labels.length)];
        int[] filled = new int[labels.length];
        int nodes = 0;
        boolean rising = true;
        for (int rank = 0; rank < labels.length; rank++) {
            if (numberPlusOne[labels[rank]] == 0) {
                numberPlusOne[labels[rank]] = ++nodes;
            }
            nodeOf[rank] = numberPlusOne[labels[rank]] - 1;
            lowRankOf[rank] = filled[nodeOf[rank]]++;
            rising &= nodeOf[rank] == nodes - 1;
        }
        consecutive = rising;
        byNode = new Groups(nodeOf);
        byLowRank = new Groups(lowRankOf);
    }

    int nodes() {
        return byNode.count();
    }

    int fullest() {
        return byLowRank.count();
    }

    Members low(int node) {
        return byNode.get(node);
    }

    Members up(int lowRank) {
        return byLowRank.get(lowRank);
    }

    /** The rank with one place in each node, node by node. */
    record Across(RankTable table, int lowRank) implements Members {
        @Override
        public int size() {
            return table.nodes();
        }

        @Override
        public int rankAt(int index) {
            return table.low(index).rankAt(lowRank);
        }

        @Override
        public int indexOf(int rank) {
            return table.lowRankOf[rank] == lowRank ? table.nodeOf[rank] : -1;
        }
    }
}
