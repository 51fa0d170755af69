package org.collsim;

import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/**
 * What Open MPI does under one configuration. Immutable and thread-safe; it neither prints nor exits, and unusable
 * input is an {@link org.collsim.io.InputException} whose message is meant for people.
 */
public final class Collsim {
    private final Selector selector;

    private Collsim(Configuration configuration) {
        selector = Selector.of(configuration);
    }

    public static Collsim of(Configuration configuration) {
        return new Collsim(configuration);
    }

    /** What the root selects. This is the fast question: it allocates nothing. */
    public Selection select(Call call) {
        return selector.select(call);
    }

    /** Which algorithm a call gets, why, and how it ends. */
    public Explanation explain(Call call) {
        return Explanation.of(selector, call);
    }

    /** For single ranks and whole regions. */
    public Selector selector() {
        return selector;
    }
}
