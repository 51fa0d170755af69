package org.collsim.algorithm;

import org.collsim.mpi.Collective;

/** Message tags. Each collective has its own, which keeps apart the messages of calls that follow one another. */
public final class Tag {
    /** A non-blocking call that is waited for at once; the next two are for those that go on beside other calls. */
    public static final int NON_BLOCKING = 14;

    public static final int STARTED = 15;

    /** A barrier receives from any source, and must not take a message of the one within its node. */
    static final int BARRIER_ACROSS_NODES = 17;

    public static final int GATHERV = 29;
    public static final int SCATTERV = 30;

    /** Sparbit tags each block by its owner. Both sides post blocks in the same order, so one tag matches alike. */
    public static final int SPARBIT = 31;

    private Tag() {}

    @SuppressWarnings("EnumOrdinal") // a tag only has to differ from the others within one run
    public static int of(Collective collective) {
        return collective.ordinal();
    }
}
