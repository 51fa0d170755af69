package org.collsim.transport;

import java.util.Locale;
import org.collsim.mpi.Layout;

/**
 * Why {@code MPI_Init} stops.
 *
 * @param kind the way it fails
 * @param parameter the MCA parameter to change
 * @param cause what is wrong, in a sentence
 * @param remedy what to do about it
 * @param onlyWithSharedNode whether a job with one rank on each node is spared
 */
public record InitFailure(InitCause kind, String parameter, String cause, String remedy, boolean onlyWithSharedNode) {
    /** The ways in which transport settings stop a job. */
    public enum InitCause {
        /** A {@code ^} stands elsewhere than at the start of a list. */
        BAD_NEGATION,
        /** A list includes a component that the install lacks. */
        NOT_FOUND,
        /** The list includes sm in a release that has only vader. */
        SM_REMOVED,
        /** No transport reaches the rank itself, or another on its node. */
        UNREACHABLE,
        /** An eager limit is smaller than the header. */
        EAGER_LIMIT_TOO_SMALL,
        /** The {@code pml} list leaves nothing that can carry messages. */
        NO_PML;

        /** Such as {@code bad-negation}. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    InitFailure(InitCause kind, String parameter, String cause, String remedy) {
        this(kind, parameter, cause, remedy, false);
    }

    /** Whether a job laid out like this is stopped; it is if the layout is unknown. */
    public boolean stops(Layout layout) {
        return !onlyWithSharedNode || layout.ranksPerNode() != 1;
    }
}
