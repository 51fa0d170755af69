package org.collsim.algorithm;

import org.collsim.catalogue.SubCall;
import org.collsim.mpi.Members;
import org.jspecify.annotations.Nullable;

/** A call whose selection has been made: what each rank runs. */
public interface Dispatch {
    Invocation invocation(int rank);

    /** See {@link Algorithm#messages}. */
    long estimatedMessages();

    /** For a sub-call: the communicator on which one of the caller's ranks makes it; null for the caller's own. */
    @Nullable
    Members members(int rank);

    /** For a sub-call: whether it may return an error that its caller ignores. */
    boolean mayBeAbandoned();

    /** For a sub-call: how its caller makes it. */
    SubCall madeAs();

    /** Whether it returns an error on all its ranks. */
    boolean returnsError();
}
