package org.collsim.select;

import org.collsim.mpi.Call;

/** A number that selection can depend on, for a call in which all ranks pass one count and one type. */
public enum Measure {
    RANKS,
    /** 1 if the operation is commutative or there is none, else 0. */
    COMMUTATIVE,
    COUNT,
    TYPE_BYTES,
    /** Count times type size: one rank's block, or the whole vector of bcast, reduce, allreduce and the scans. */
    BLOCK_BYTES,
    /** The block times the ranks. */
    TOTAL_BYTES,
    /** Type size times ranks, with the count left out. */
    TYPE_BYTES_TIMES_RANKS,
    /** Always 0, for the collectives whose size tuned never looks at. */
    NOTHING;

    /** The value for a plain call; a product beyond 63 bits counts as the largest value. */
    public long of(Call call) {
        long typeBytes = call.typeBytes();
        return switch (this) {
            case RANKS -> call.commSize();
            case COMMUTATIVE -> call.commutative() || !call.collective().isReduction() ? 1 : 0;
            case COUNT -> call.count();
            case TYPE_BYTES -> typeBytes;
            case BLOCK_BYTES -> call.common().recvBytes();
            case TOTAL_BYTES -> times(call.common().recvBytes(), call.commSize());
            case TYPE_BYTES_TIMES_RANKS -> times(typeBytes, call.commSize());
            case NOTHING -> 0;
        };
    }

    /** A product that stops at the largest value. */
    public static long times(long a, long b) {
        return Math.multiplyHigh(a, b) != 0 || a * b < 0 ? Long.MAX_VALUE : a * b;
    }
}
