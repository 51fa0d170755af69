package org.collsim.catalogue;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.collsim.mpi.Outcome;

/**
 * What a {@link Hazard} does to one call.
 *
 * @param outcomes more than one where chance or memory contents decide
 * @param why a clause that names the cause
 * @param fault the bug of Open MPI that this is, if it is one
 */
public record AlgorithmFailure(Hazard hazard, Set<Outcome> outcomes, String why, Optional<KnownFault> fault) {
    public AlgorithmFailure {
        outcomes = Collections.unmodifiableSet(EnumSet.copyOf(outcomes));
    }

    public AlgorithmFailure(Hazard hazard, Set<Outcome> outcomes, String why) {
        this(hazard, outcomes, why, Optional.empty());
    }

    static Optional<AlgorithmFailure> when(boolean holds, Hazard hazard, Outcome outcome, String why) {
        return holds ? Optional.of(new AlgorithmFailure(hazard, EnumSet.of(outcome), why)) : Optional.empty();
    }
}
