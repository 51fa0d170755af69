package org.collsim.algorithm;

/** The bytes that a step reads or writes: one {@link Slice}, or several as with {@code MPI_Type_indexed}. */
public sealed interface Data permits Slice, Indexed {
    long bytes();

    int pieces();

    Slice piece(int index);
}
