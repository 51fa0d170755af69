package org.collsim.select;

import static org.collsim.mpi.Collective.ALLTOALLV;

import java.util.EnumSet;
import java.util.Optional;
import org.collsim.catalogue.HanChoice;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;

/**
 * Han passing a call on to another component.
 *
 * @param entered the algorithm that han had entered by then, if any
 * @param origin the entry or the parameter that decided, if one did
 * @param isForAll whether han leaves the communicator for good, in all collectives
 */
public record HanFallback(Reason reason, Optional<HanChoice> entered, Optional<Origin> origin, boolean isForAll) {
    /** Why. {@link #toString()} is the word that the probe uses. */
    public enum Reason {
        SELECTOR("han's selector names another component"),
        REPRODUCIBLE("the result is to be reproducible"),
        NON_COMMUTATIVE("the operation is not commutative"),
        ONE_PER_NODE("no node has two ranks"),
        UNEVEN("the nodes differ in their numbers of ranks"),
        NO_MAPPING("its alltoall needs XPMEM, which neither the build nor the smsc parameter shows"),
        IN_PLACE("the call is in place"),
        NOT_CONSECUTIVE("the ranks of a node do not follow one another"),
        LARGE_BLOCKS("the blocks are too large for its alltoallv"),
        SETUP_ERROR("a call of han's set-up returns an error"),
        SUB_CALL_ERROR("a sub-call within a node returns an error");

        private final String clause;

        Reason(String clause) {
            this.clause = clause;
        }

        public String clause() {
            return clause;
        }

        @Override
        public String toString() {
            return Words.lowerCase(this).replace('_', '-');
        }
    }

    /** Whether han had set the communicator up, or begun to. */
    public boolean followsSetUp() {
        return switch (reason) {
            case ONE_PER_NODE, UNEVEN, NOT_CONSECUTIVE, LARGE_BLOCKS -> true;
            case IN_PLACE -> entered.orElseThrow().collective() == ALLTOALLV;
            default -> false;
        };
    }

    /** Whether later calls of a collective on this communicator no longer reach han. */
    public boolean lastsFor(Collective collective) {
        return isForAll
                || (EnumSet.of(Reason.UNEVEN, Reason.NOT_CONSECUTIVE, Reason.NO_MAPPING)
                                .contains(reason)
                        && entered.orElseThrow().collective() == collective);
    }

    /** Whether a parameter or han's file asked for it, rather than the call or its layout. */
    public boolean isBySetting() {
        return reason == Reason.SELECTOR || reason == Reason.REPRODUCIBLE;
    }
}
