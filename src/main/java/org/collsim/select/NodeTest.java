package org.collsim.select;

import static org.collsim.select.Measure.RANKS;

import org.collsim.mpi.Layout;
import org.collsim.select.Condition.DealtEvenly;
import org.collsim.select.Condition.MultipleOf;

/** What components ask about a communicator's nodes. */
enum NodeTest {
    SEVERAL_NODES,
    /** No node has two ranks. */
    ONE_RANK_A_NODE,
    /** The same, and the communicator is not {@code MPI_COMM_WORLD}, for which Open MPI never works that out. */
    CREATED_WITH_ONE_RANK_A_NODE,
    /** Of several nodes, each holds ranks that follow one another. */
    CONSECUTIVE,
    /** Of several nodes, each has as many ranks. */
    EVEN_NODES;

    boolean holds(Layout layout, int commSize) {
        return switch (this) {
            case SEVERAL_NODES -> layout.spansNodes(commSize);
            case ONE_RANK_A_NODE -> layout.nodes(commSize) == commSize;
            case CREATED_WITH_ONE_RANK_A_NODE -> layout.isCreated() && layout.nodes(commSize) == commSize;
            case CONSECUTIVE -> layout.isConsecutive(commSize);
            case EVEN_NODES -> layout.isEven(commSize);
        };
    }

    /** The numbers of ranks for which it holds under one layout. */
    Condition ranksOf(Layout layout) {
        int perNode = layout.ranksPerNode();
        if (!layout.isKnown() || layout.isListed() || (this != SEVERAL_NODES && this != EVEN_NODES)) {
            return new Condition.Limit(
                    RANKS, 0, !holds(layout, layout.listedRanks().orElse(Integer.MAX_VALUE)));
        }
        if (this == SEVERAL_NODES) {
            return new Condition.Limit(RANKS, perNode + 1L, false);
        }
        return layout.isByNode() ? new DealtEvenly(perNode, true) : new MultipleOf(perNode, true);
    }
}
