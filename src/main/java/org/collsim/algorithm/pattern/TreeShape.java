package org.collsim.algorithm.pattern;

import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;

/** The trees down which a bcast, and up which a reduce, passes its segments. */
public enum TreeShape {
    CHAINS,
    PIPELINE,
    BINARY,
    BINOMIAL,
    IN_ORDER_BINOMIAL,
    KNOMIAL;

    /** A rank's place in this tree, for the call's root and fanout. */
    public Tree place(Rank rank, Invocation call) {
        int root = call.root();
        return switch (this) {
            case CHAINS -> Tree.chains(rank, root, call.choice().fanout());
            case PIPELINE -> Tree.chains(rank, root, 1);
            case BINARY -> Tree.binary(rank, root);
            case BINOMIAL -> Tree.binomial(rank, root);
            case IN_ORDER_BINOMIAL -> Tree.inOrderBinomial(rank, root);
            case KNOMIAL -> Tree.knomial(rank, root, call.choice().fanout());
        };
    }
}
