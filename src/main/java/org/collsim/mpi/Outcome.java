package org.collsim.mpi;

import java.util.Locale;

/** How a call ends. {@link #toString()} is the word that every output uses. An error class is fatal by default. */
public enum Outcome {
    OK,
    /** The call reaches something that collsim does not model. */
    UNKNOWN,
    WRONG,
    HANG,
    CRASH,
    MPI_ERR_ARG,
    MPI_ERR_TRUNCATE,
    MPI_ERR_UNSUPPORTED_OPERATION,
    MPI_ERR_IN_STATUS,
    MPI_ERR_COUNT,
    MPI_ERR_TYPE,
    MPI_ERR_INTERN,
    MPI_ERR_OTHER;

    /** Whether something is known to go wrong. */
    public boolean isFailure() {
        return this != OK && this != UNKNOWN;
    }

    /** Whether this is an MPI error class. */
    public boolean isError() {
        return name().startsWith("MPI_");
    }

    @Override
    public String toString() {
        return isError() ? name() : name().toLowerCase(Locale.ROOT);
    }
}
