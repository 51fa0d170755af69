package org.collsim.testkit;

import org.collsim.datatype.Datatype;

/** The derived datatypes that programs use, by family. Each is drawn for a given number of ints. */
enum DerivedType {
    CONTIGUOUS,
    /** Every other int, or more apart. */
    GAPS,
    /** Data that begins after the buffer's address, within the extent. */
    STRUCT_MEMBER,
    /** Data at the buffer's address, and unused bytes after it. */
    PADDED,
    POSITIVE_LOWER_BOUND,
    NEGATIVE_LOWER_BOUND,
    /** Bounds that lie around the data, and not at it. */
    MOVED_BOUNDS,
    /** No gaps, but the last int comes first in memory. */
    REORDERED,
    /** The inside of a two-dimensional array. */
    SUBARRAY,
    /** A matrix column, whose extent is reduced so that the next element is the next column. */
    COLUMN;

    /**
     * @param spacing from 1 up; how far apart or away the ints lie
     * @param elements how many elements of the type must fit in one buffer
     */
    Datatype of(int ints, int spacing, long elements) {
        long bytes = 4L * ints;
        long shift = spacing * (spacing % 2 == 0 ? 4 : bytes * spacing * spacing);
        String run = "contiguous(" + ints + ",int)";
        return Datatype.parse(
                switch (this) {
                    case CONTIGUOUS -> run;
                    case GAPS -> "vector(" + ints + ",1," + (spacing + 1) + ",int)";
                    case STRUCT_MEMBER ->
                        "resized(0," + (bytes + 4L * spacing) + ",hindexed([" + ints + "@" + 4L * spacing + "],int))";
                    case PADDED -> "resized(0," + (bytes + 4L * spacing) + "," + run + ")";
                    case POSITIVE_LOWER_BOUND -> "hindexed([" + ints + "@" + shift + "],int)";
                    case NEGATIVE_LOWER_BOUND ->
                        "hindexed([1@" + -shift + "," + (ints - 1) + "@" + (4L * (1 + spacing % 3) - shift) + "],int)";
                    case MOVED_BOUNDS ->
                        "resized(" + (spacing % 2 == 0 ? -4 : 4) * spacing + "," + (bytes + 4L * (spacing / 2)) + ","
                                + run + ")";
                    case REORDERED -> "struct(" + (ints - 1) + "*int@4,1*int@0)";
                    case SUBARRAY ->
                        "subarray([" + (ints + 2) + "," + (spacing + 1) + "],[" + ints + ",1],[" + spacing % 2 + ","
                                + spacing / 2 + "],c,int)";
                    case COLUMN ->
                        "resized(0,4,vector(" + ints + ",1,"
                                + (Math.max(1, elements) * (spacing > 4 ? 3 : 1) + spacing % 2) + ",int))";
                });
    }
}
