package org.collsim.catalogue;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.collsim.mpi.Collective;

/** The algorithms among which libnbc chooses, each collective's in the order of their ids, which start at 1. */
public enum NbcAlgorithm {
    IALLGATHER_LINEAR(Collective.ALLGATHER),
    IALLGATHER_RECURSIVE_DOUBLING(Collective.ALLGATHER),
    IALLREDUCE_RING(Collective.ALLREDUCE),
    IALLREDUCE_BINOMIAL(Collective.ALLREDUCE),
    IALLREDUCE_RABENSEIFNER(Collective.ALLREDUCE),
    IALLREDUCE_RECURSIVE_DOUBLING(Collective.ALLREDUCE),
    IBCAST_LINEAR(Collective.BCAST),
    IBCAST_BINOMIAL(Collective.BCAST),
    IBCAST_CHAIN(Collective.BCAST),
    IBCAST_KNOMIAL(Collective.BCAST),
    IEXSCAN_LINEAR(Collective.EXSCAN),
    IEXSCAN_RECURSIVE_DOUBLING(Collective.EXSCAN),
    IREDUCE_CHAIN(Collective.REDUCE),
    IREDUCE_BINOMIAL(Collective.REDUCE),
    IREDUCE_RABENSEIFNER(Collective.REDUCE),
    ISCAN_LINEAR(Collective.SCAN),
    ISCAN_RECURSIVE_DOUBLING(Collective.SCAN);

    private final Collective collective;

    NbcAlgorithm(Collective collective) {
        this.collective = collective;
    }

    /** Empty for a collective whose non-blocking form is not modelled. */
    public static List<NbcAlgorithm> of(Collective collective) {
        List<NbcAlgorithm> found = new ArrayList<>();
        for (NbcAlgorithm algorithm : values()) {
            if (algorithm.collective == collective) {
                found.add(algorithm);
            }
        }
        return found;
    }

    public Collective collective() {
        return collective;
    }

    /** The name as its parameter spells it. */
    public String label() {
        return name().substring(name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
    }
}
