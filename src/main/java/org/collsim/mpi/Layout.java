package org.collsim.mpi;

import org.collsim.io.InputException;

/**
 * How a communicator's ranks lie on nodes, which decides whether han takes a call from tuned.
 *
 * @param ranksPerNode 0 if it is not known; answers then assume a single node, and say so
 */
public record Layout(int ranksPerNode) {
    public static final Layout UNKNOWN = new Layout(0);

    public Layout {
        if (ranksPerNode < 0) {
            throw new InputException("ranks per node cannot be negative");
        }
    }

    public boolean isKnown() {
        return ranksPerNode > 0;
    }

    public boolean spansNodes(int commSize) {
        return isKnown() && commSize > ranksPerNode;
    }

    public int nodes(int commSize) {
        return isKnown() ? (commSize - 1) / ranksPerNode + 1 : 1;
    }
}
