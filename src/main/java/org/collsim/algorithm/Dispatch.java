package org.collsim.algorithm;

/** A call whose selection has been made: what each rank runs. */
public interface Dispatch {
    Invocation invocation(int rank);

    /** See {@link Algorithm#messages}. */
    long estimatedMessages();
}
