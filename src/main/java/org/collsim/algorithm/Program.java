package org.collsim.algorithm;

import java.util.function.IntUnaryOperator;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.mpi.Outcome;

/** A cursor over one rank's steps. The accessors describe the step that {@link #next()} last returned. */
public interface Program {
    int ANY_SOURCE = -1;

    /** How many groups of requests there are, so that running a program takes only that many counters. */
    int GROUPS = 4;

    /** The group of a blocking send or receive. */
    int BLOCKING = 3;

    /**
     * A rank's program for timing: with sizes only, and non-blocking calls that go on beside it.
     *
     * @param skipped given a loop's rounds, how many to leave out of its middle; not asked within a loop that is cut
     */
    static Program overlapping(Invocation call, int rank, IntUnaryOperator skipped) {
        return new StepBuffer(call, rank, false, skipped);
    }

    /** A rank's program with sizes only, which runs a non-blocking call to its end where it starts it. */
    static Program of(Invocation call, int rank) {
        return new StepBuffer(call, rank, false, null);
    }

    /** A rank's program that also says which bytes each step reads and writes. */
    static Program withData(Invocation call, int rank) {
        return new StepBuffer(call, rank, true, null);
    }

    StepKind next();

    /** Before the first step: keeps only the steps before the first loop of so many rounds, or only that loop and the rest. */
    Program cutAtLoop(int rounds, boolean before);

    /** Brings the next steps into the cache. The result means nothing. */
    long touch();

    /**
     * After an error: skips to the end of the innermost sub-call whose caller ignores errors. Returns how many nested calls
     * that leaves, or 0, at the program's end, if there is no such caller.
     */
    int abandon();

    int peer();

    /** The size of a message, a copy or a reduction. A receive may be posted for more than arrives. */
    long bytes();

    /** From 0 to 31. */
    int tag();

    int group();

    /** Whether a send completes only once it is matched, whatever its size. */
    boolean synchronous();

    /** For {@link StepKind#WAIT}. */
    int allowedPending();

    /** For {@link StepKind#WAIT}: whether the rank goes on after a truncated message. */
    boolean ignoresErrors();

    /** For {@link StepKind#WAIT_ANY}: given what is pending in groups 0 and 1, whether the rank may go on. */
    boolean wake(int pendingFirst, int pendingSecond);

    /** For {@link StepKind#START}: the new program, all of whose messages have this step's tag. */
    Program started();

    /** For {@link StepKind#FAIL}. */
    Outcome failure();

    /** For {@link StepKind#REDUCE}: whether {@link #source()} is the right operand instead of the left. */
    boolean reducesBehind();

    /** With data: what a send, copy or reduction reads, or a nested call's send buffer. */
    Data source();

    /** With data: what a receive, copy or reduction writes, or a nested call's receive buffer. */
    Data target();

    /** The bytes that a step reads or writes: one {@link Slice}, or several as with {@code MPI_Type_indexed}. */
    public sealed interface Data permits Slice, Indexed {
        long bytes();

        int pieces();

        Slice piece(int index);
    }
}
