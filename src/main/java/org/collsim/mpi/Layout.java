package org.collsim.mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.jspecify.annotations.Nullable;

/**
 * How a communicator's ranks lie on nodes: by a rule that serves any number of ranks, or listed for one number.
 * Immutable. As in han, a rank's <i>low</i> is its node, and its <i>up</i> all ranks with the same place in theirs.
 */
public final class Layout {
    /** Answers assume a single node, and say so. */
    public static final Layout UNKNOWN = new Layout(0);

    /** The most ranks that can be listed. */
    public static final int MAX_LISTED_RANKS = 1 << 24;

    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private final int ranksPerNode;
    private final boolean byNode;
    private final boolean created;
    private final @Nullable RankTable table;

    /** Each node is filled with that many ranks before the next; 0 stands for {@link #UNKNOWN}. */
    public Layout(int ranksPerNode) {
        this(ranksPerNode, false, null, false);
    }

    private Layout(int ranksPerNode, boolean byNode, @Nullable RankTable table, boolean created) {
        if (ranksPerNode < 0) {
            throw new InputException("ranks per node cannot be negative");
        }
        this.ranksPerNode = ranksPerNode;
        this.byNode = byNode;
        this.table = table;
        this.created = created;
    }

    /** As {@code --map-by node}: neighbouring ranks go to different nodes, round the fewest that hold them all. */
    public static Layout byNode(int ranksPerNode) {
        return new Layout(ranksPerNode, ranksPerNode > 1, null, false);
    }

    /** Reads a letter for each rank, as in {@code aabb}, or the ranks of each node in turn, as in {@code 128,128,64}. */
    public static Layout parse(String text) {
        String written = text.strip();
        if (!written.isEmpty() && written.chars().allMatch(letter -> LETTERS.indexOf(letter) >= 0)) {
            return listed(written.chars().toArray());
        }
        List<Integer> counts = new ArrayList<>();
        for (String count : written.split(",", -1)) {
            if (!count.strip().matches("0*[1-9]\\d{0,8}")) {
                throw new InputException("'" + text + "' is not a layout; give a letter for each rank, as in aabb, or"
                        + " the ranks of each node, as in 128,128,64");
            }
            counts.add(Integer.valueOf(count.strip()));
        }
        return ofNodes(counts);
    }

    /** Nodes of these sizes, each with consecutive ranks. */
    public static Layout ofNodes(List<Integer> ranksOfEach) {
        long total = ranksOfEach.stream().mapToLong(Integer::longValue).sum();
        if (total > MAX_LISTED_RANKS) {
            throw new InputException("a listed layout is limited to 2^24 ranks; give the ranks per node instead");
        }
        int[] labels = new int[(int) total];
        for (int node = 0, start = 0; node < ranksOfEach.size(); start += ranksOfEach.get(node++)) {
            Arrays.fill(labels, start, start + ranksOfEach.get(node), node);
        }
        return listed(labels);
    }

    private static Layout listed(int[] labels) {
        RankTable table = new RankTable(labels);
        return new Layout(table.fullest(), false, table, false);
    }

    public boolean isKnown() {
        return ranksPerNode > 0;
    }

    /** The same ranks in a communicator that the program has created. Open MPI 6.0's {@code one-per-node} rules match only those. */
    public Layout created() {
        return new Layout(ranksPerNode, byNode, table, true);
    }

    /** False for {@code MPI_COMM_WORLD}. */
    public boolean isCreated() {
        return created;
    }

    /** This layout if it is known, and else the other. */
    public Layout or(Layout other) {
        return isKnown() ? this : other;
    }

    /** The most that a node holds; 0 if the layout is not known. */
    public int ranksPerNode() {
        return ranksPerNode;
    }

    public boolean isByNode() {
        return byNode;
    }

    /** Whether it names the node of each rank, and so serves one number of ranks only. */
    public boolean isListed() {
        return table != null;
    }

    /** The one number of ranks that a listed layout serves. */
    public OptionalInt listedRanks() {
        return table == null ? OptionalInt.empty() : OptionalInt.of(table.nodeOf.length);
    }

    /** Refuses a number of ranks that a listed layout does not have. */
    public void requireServes(int commSize) {
        if (table != null && table.nodeOf.length != commSize) {
            throw new InputException("the layout has " + table.nodeOf.length + " ranks, and the call " + commSize);
        }
    }

    public boolean spansNodes(int commSize) {
        return nodes(commSize) > 1;
    }

    public int nodes(int commSize) {
        return table != null ? table.nodes() : isKnown() ? (commSize - 1) / ranksPerNode + 1 : 1;
    }

    /** Whether all nodes hold the same number of ranks. */
    public boolean isEven(int commSize) {
        int nodes = nodes(commSize);
        return byNode ? commSize % nodes == 0 : nodes == 1 || (long) nodes * ranksPerNode == commSize;
    }

    /** Whether the ranks of each node follow one another. */
    public boolean isConsecutive(int commSize) {
        return table != null ? table.consecutive : !byNode || !spansNodes(commSize);
    }

    /** Nodes count from 0, in the order of their first ranks. */
    public int nodeOf(int rank, int commSize) {
        return table != null
                ? table.nodeOf[rank]
                : byNode ? rank % nodes(commSize) : isKnown() ? rank / ranksPerNode : 0;
    }

    /** A rank's place within its node. */
    public int lowRank(int rank, int commSize) {
        return table != null
                ? table.lowRankOf[rank]
                : byNode ? rank / nodes(commSize) : isKnown() ? rank % ranksPerNode : rank;
    }

    /** The ranks of a node. */
    public Members low(int node, int commSize) {
        if (table != null) {
            return table.low(node);
        }
        return byNode ? across(node, nodes(commSize), commSize) : along(node, width(commSize), commSize);
    }

    /** The ranks that have this place within their nodes. */
    public Members up(int lowRank, int commSize) {
        if (table != null) {
            return table.up(lowRank);
        }
        return byNode ? along(lowRank, nodes(commSize), commSize) : across(lowRank, width(commSize), commSize);
    }

    /** The same ranks, but if so asked and the nodes are even, in the order of their nodes. */
    public Members up(int lowRank, int commSize, boolean inNodeOrder) {
        return inNodeOrder && table != null && isEven(commSize)
                ? new RankTable.Across(table, lowRank)
                : up(lowRank, commSize);
    }

    private int width(int commSize) {
        return isKnown() ? ranksPerNode : commSize;
    }

    /** A row of the ranks when they are written so many to a line. */
    private static Members along(int row, int width, int commSize) {
        return new Members.Strided(row * width, 1, Math.min(width, commSize - row * width));
    }

    private static Members across(int column, int width, int commSize) {
        return new Members.Strided(column, width, (commSize - column - 1) / width + 1);
    }

    /** The letter of each rank's node; empty past 52 nodes or 4,096 ranks. */
    public Optional<String> letters(int commSize) {
        if (nodes(commSize) > LETTERS.length() || commSize > 1 << 12) {
            return Optional.empty();
        }
        StringBuilder letters = new StringBuilder();
        for (int rank = 0; rank < commSize; rank++) {
            letters.append(LETTERS.charAt(nodeOf(rank, commSize)));
        }
        return Optional.of(letters.toString());
    }

    /** The options of the command line that give this layout. */
    public List<String> options() {
        List<String> words = new ArrayList<>(
                table != null
                        ? List.of("--layout", toString())
                        : isKnown() ? List.of("--ppn", "" + ranksPerNode) : List.of());
        words.addAll(byNode ? List.of("--map-by", "node") : List.of());
        words.addAll(created ? List.of("--created-comm") : List.of());
        return words;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout that
                && ranksPerNode == that.ranksPerNode
                && byNode == that.byNode
                && created == that.created
                && (table == that.table
                        || (table != null && that.table != null && Arrays.equals(table.nodeOf, that.table.nodeOf)));
    }

    @Override
    public int hashCode() {
        return ranksPerNode * 31 + (table == null ? Boolean.hashCode(byNode) : table.nodeOf.length);
    }

    /** A listed layout as {@link #parse} reads it, and any other in words. */
    @Override
    public String toString() {
        if (table == null) {
            return isKnown()
                    ? Words.count(ranksPerNode, "rank") + " a node" + (byNode ? ", mapped by node" : "")
                            + (created ? ", on a created communicator" : "")
                    : "one node";
        }
        int size = table.nodeOf.length;
        StringJoiner text = new StringJoiner(table.consecutive && (size > 32) ? "," : "");
        if (table.consecutive && size > 32) {
            for (int node = 0; node < table.nodes(); node++) {
                text.add("" + table.low(node).size());
            }
        } else {
            for (int node : table.nodeOf) {
                text.add(LETTERS.substring(node, node + 1));
            }
        }
        return text.toString();
    }

    /** The ranks of a sub-communicator, as ranks of the communicator that it was split from. */
    public interface Members {
        int size();

        int rankAt(int index);

        /** A rank's place here; negative if it is not a member. */
        int indexOf(int rank);

        /** Evenly spaced ranks. */
        record Strided(int first, int stride, int size) implements Members {
            @Override
            public int rankAt(int index) {
                return first + index * stride;
            }

            @Override
            public int indexOf(int rank) {
                int index = stride == 1 ? rank - first : (rank - first) / stride;
                return rank >= first && index < size && rankAt(index) == rank ? index : -1;
            }
        }

        /** A stretch of an array of ranks. */
        final class Listed implements Members {
            private final int[] ranks;
            private final int from;
            private final int to;

            Listed(int[] ranks, int from, int to) {
                this.ranks = ranks;
                this.from = from;
                this.to = to;
            }

            @Override
            public int size() {
                return to - from;
            }

            @Override
            public int rankAt(int index) {
                return ranks[from + index];
            }

            @Override
            public int indexOf(int rank) {
                int at = Arrays.binarySearch(ranks, from, to, rank);
                return at < 0 ? -1 : at - from;
            }
        }
    }
}
