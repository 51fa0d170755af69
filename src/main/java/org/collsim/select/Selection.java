package org.collsim.select;

import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Outcome;

/** What becomes of a call on one rank, and why. */
public sealed interface Selection {

    /** The step that named an algorithm, if tuned got that far. */
    default Optional<Origin> decidedBy() {
        return this instanceof Tuned tuned
                ? Optional.of(tuned.origin)
                : this instanceof OutOfRange bad ? Optional.of(bad.origin) : Optional.empty();
    }

    /** Tuned enters this algorithm, which may still fall back to another. */
    record Tuned(Choice choice, Origin origin) implements Selection {}

    /** Tuned is told to use an id that the release does not have, and the call returns {@code MPI_ERR_ARG}. */
    record OutOfRange(int id, Origin origin) implements Selection {}

    /** The call returns before any component sees it. */
    record Bypassed(String reason) implements Selection {}

    /**
     * Another component serves the call.
     *
     * @param displacesTuned false if tuned does not offer to serve it
     */
    record Elsewhere(String component, String reason, boolean displacesTuned) implements Selection {}

    /**
     * Tuned follows an uninitialised pointer, so the call may work, abort, crash or hang.
     *
     * @param whenHarmless what it gets if the pointer is null or its rule count reads 0
     */
    record Undefined(Selection whenHarmless) implements Selection {
        public static final String CAUSE = "dynamic rules are on and no rule file loaded, so tuned takes leftover heap"
                + " bytes for this communicator's rules";
        public static final String REMEDY = "upgrade to 1.4.3, which fixes it, or load any valid rule file";
    }

    /** The process dies before an algorithm is chosen, in {@code MPI_Init} or in the lookup. */
    record Fatal(Outcome outcome, String reason) implements Selection {}
}
