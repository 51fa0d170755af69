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

    /** A way in which an algorithm fails although every rank runs it with legal arguments. */
    public enum Hazard {
        /** A two_proc algorithm on another number of ranks. */
        TWO_PROC_WRONG_SIZE,
        /** The algorithm combines contributions out of rank order, and does not ask whether the operation allows it. */
        NON_COMMUTATIVE_UNSAFE,
        /** A loop multiplies by a radix of 0 or 1 until it reaches the number of ranks. */
        RADIX_BELOW_TWO,
        /** The algorithm sizes its messages by send arguments that are ignored or describe another datatype. */
        SEND_COUNT_MISUSED,
        /** With a window of one request, linear_sync posts all receives but the first after its sends, and awaits none. */
        RECEIVES_NOT_AWAITED,
        /** The release predates MPI_IN_PLACE for this collective. */
        IN_PLACE_UNSUPPORTED,
        /** The algorithm divides by a datatype's size of 0. */
        EMPTY_TYPE_DIVIDES,
        /** Ranks times elements per segment wraps at 32 bits, and the segmented ring divides by the result. */
        SEGMENT_PRODUCT_WRAPS,
        /** Han is told to use a sub-communicator that it does not have. */
        NO_SUCH_MODULE,
        /** A count or an offset passes 32 bits inside the algorithm: an {@link Overflow}. */
        COUNT_OVERFLOW,
        /** The algorithm mishandles the bounds or the layout of a derived datatype. */
        DATATYPE_LAYOUT,
        /** A bug of some releases that none of the above describes. */
        RELEASE_BUG;

        /** Whether the calls that it hits are too scattered, or too large, to make a region. */
        public boolean isScattered() {
            return this == RELEASE_BUG
                    || this == DATATYPE_LAYOUT
                    || this == COUNT_OVERFLOW
                    || this == SEGMENT_PRODUCT_WRAPS;
        }
    }
}
