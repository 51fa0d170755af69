package org.collsim.check.compare;

import java.util.Locale;
import org.collsim.mpi.Collective;
import org.collsim.select.Interval;

/**
 * Calls of one collective that, for one reason, do not get the same after a conversion.
 *
 * @param ranks the smallest range that holds them all
 * @param why a clause that names the cause
 * @param example one of their regions
 */
public record Loss(Cause cause, Interval ranks, String why, Difference example) {
    /** Why the target cannot be told to select the same, or was not. */
    public enum Cause {
        /** The source names an id that its own release lacks. */
        SOURCE_ABORTS,
        /** In one of the releases, tuned or its rules have no say. */
        NOT_TUNED,
        MISSING_ALGORITHM,
        /** The target's rules cannot carry a fanout, segment size or request limit. */
        MISSING_ARGUMENT,
        /** One release looks up the count and the other leaves it out. */
        SIZE_DEFINITION,
        /** The target's sizes have 32 bits. */
        SIZE_LIMIT,
        /** The choice changes with each number of ranks, and not every one got a block. */
        BETWEEN_BLOCKS,
        /** A rule would give a wrong result with a non-commutative operation. */
        UNSAFE_IF_NON_COMMUTATIVE,
        /** A rule would be looked up by arguments that MPI ignores on some ranks. */
        UNSAFE_IF_ARGUMENTS_DIFFER,
        /** The algorithm mishandles some derived datatypes, or is not known to handle them. */
        UNSAFE_IF_DERIVED_TYPES,
        /** The algorithm fails on the target for calls that it serves on the source. */
        UNSAFE_ON_TARGET,
        /** The default looks at the operation, which a rule cannot. */
        OPERATION,
        /** The default looks at the count or at a size, which the target's rules cannot. */
        COUNT,
        /** Only the file's own rules were to be converted. */
        NOT_ASKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Collective collective() {
        return example.region().collective();
    }

    /** Whether the source's rules decided these calls, and not its release's default. */
    public boolean ofRules() {
        return example.before().source().isRule();
    }
}
