package org.collsim.select;

import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** How a release turns one rank's arguments into the size that it looks up, or that its fixed decision compares. */
public record MessageSize(Formula formula, Whose side, Width width) {

    /** The arithmetic, and what it amounts to when all ranks pass the same. */
    public enum Formula {
        ZERO(NOTHING),
        BLOCK(BLOCK_BYTES),
        BLOCK_TIMES_RANKS(TOTAL_BYTES),
        TYPE_TIMES_RANKS(TYPE_BYTES_TIMES_RANKS),
        SUM_OF_COUNTS(TOTAL_BYTES),
        MEAN_OF_COUNTS(BLOCK_BYTES);

        private final Measure measure;

        Formula(Measure measure) {
            this.measure = measure;
        }
    }

    /** Whose count and type are used. */
    public enum Whose {
        /** The collective has only one of each. */
        ONLY,
        /** The send side's, even on a rank where MPI ignores them. */
        SEND,
        /** The send count, but with {@code MPI_IN_PLACE} the receive type. */
        SEND_UNLESS_IN_PLACE,
        /** Those that matter on this rank of a gather or scatter. */
        SIGNIFICANT
    }

    /** Where the arithmetic wraps. */
    public enum Width {
        FULL,
        /** The number of elements is a 32-bit {@code int}. */
        INT_ELEMENTS,
        /** The result is an {@code int}, and a negative one gets the first rule. */
        INT_BYTES
    }

    /** The size by which rules are looked up. */
    public static MessageSize forRules(Release release, Collective collective) {
        boolean redefined = release.has(SelectionTrait.LOOKUP_SIZES_OF_4_1);
        Formula formula = switch (collective) {
            case ALLTOALLV, ALLTOALLW, BARRIER, GATHERV, SCATTERV -> Formula.ZERO;
            case ALLREDUCE, BCAST, REDUCE -> Formula.BLOCK;
            case ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> Formula.BLOCK_TIMES_RANKS;
            case ALLGATHERV -> redefined ? Formula.MEAN_OF_COUNTS : Formula.SUM_OF_COUNTS;
            case EXSCAN, SCAN -> Formula.TYPE_TIMES_RANKS;
            case GATHER, SCATTER -> redefined ? Formula.BLOCK_TIMES_RANKS : Formula.TYPE_TIMES_RANKS;
            case REDUCE_SCATTER -> Formula.SUM_OF_COUNTS;
        };
        boolean intElements = switch (collective) {
            case REDUCE_SCATTER -> true;
            case GATHER, SCATTER, REDUCE_SCATTER_BLOCK ->
                formula == Formula.BLOCK_TIMES_RANKS && !release.has(SelectionTrait.WIDE_COUNTS);
            default -> false;
        };
        return new MessageSize(
                formula,
                collective.hasTwoSides() ? Whose.SEND : Whose.ONLY,
                release.has(SelectionTrait.INT_RULES)
                        ? Width.INT_BYTES
                        : intElements ? Width.INT_ELEMENTS : Width.FULL);
    }

    /** The size that the fixed decision calls {@code bytes}. */
    public static MessageSize forFixedDecision(Release release, Collective collective) {
        boolean banded = release.has(SelectionTrait.BANDED_FIXED_DECISIONS);
        Formula formula = switch (collective) {
            case ALLTOALLV, BARRIER, EXSCAN, SCAN -> Formula.ZERO;
            case ALLGATHER -> banded ? Formula.BLOCK : Formula.BLOCK_TIMES_RANKS;
            case ALLGATHERV -> banded ? Formula.MEAN_OF_COUNTS : Formula.SUM_OF_COUNTS;
            case REDUCE_SCATTER -> Formula.SUM_OF_COUNTS;
            default -> Formula.BLOCK;
        };
        Whose side = !collective.hasTwoSides()
                ? Whose.ONLY
                : collective.isRooted()
                        ? Whose.SIGNIFICANT
                        : release.has(SelectionTrait.IN_PLACE_USES_RECV_TYPE) ? Whose.SEND_UNLESS_IN_PLACE : Whose.SEND;
        return new MessageSize(formula, side, Width.FULL);
    }

    /** What the size is for a call in which all ranks pass the same. */
    public Measure measure() {
        return formula.measure;
    }

    /** The size on one rank, as an unsigned number. */
    public long bytes(Call call, int rank) {
        Arguments arguments = call.arguments(rank);
        long count = receives(call, rank) ? arguments.recvCount() : arguments.sendCount();
        long elements = switch (formula) {
            case ZERO -> 0;
            case BLOCK -> count;
            case BLOCK_TIMES_RANKS -> count * call.commSize();
            case TYPE_TIMES_RANKS -> call.commSize();
            case SUM_OF_COUNTS, MEAN_OF_COUNTS -> call.sumOfRecvCounts(rank);
        };
        long bytes = typeBytes(call, rank) * (width == Width.INT_ELEMENTS ? (int) elements : elements);
        if (formula == Formula.MEAN_OF_COUNTS) {
            bytes = bytes >= 0 ? bytes / call.commSize() : Long.divideUnsigned(bytes, call.commSize());
        }
        return width == Width.INT_BYTES ? Math.max(0, (int) bytes) : bytes;
    }

    /** Whether the size comes out wrong on this rank because a 32-bit number wraps. */
    public boolean wraps(Call call, int rank) {
        return bytes(call, rank) != new MessageSize(formula, side, Width.FULL).bytes(call, rank);
    }

    /** Whether computing it follows a null pointer on this rank. */
    public boolean crashes(Call call, int rank) {
        return formula != Formula.ZERO && typeBytes(call, rank) == Arguments.NULL_POINTER;
    }

    private long typeBytes(Call call, int rank) {
        Arguments arguments = call.arguments(rank);
        boolean recvType = receives(call, rank) || (side == Whose.SEND_UNLESS_IN_PLACE && arguments.inPlace());
        return recvType ? arguments.recvTypeBytes() : arguments.sendTypeBytes();
    }

    private boolean receives(Call call, int rank) {
        return side == Whose.SIGNIFICANT && (rank == call.root()) == (call.collective() == GATHER);
    }

    /** The formula in words. */
    @Override
    public String toString() {
        String whose = side == Whose.SEND || side == Whose.SEND_UNLESS_IN_PLACE ? "send " : "";
        String type = whose + "type size";
        return switch (formula) {
            case ZERO -> "always 0";
            case BLOCK -> type + " x " + whose + "count";
            case BLOCK_TIMES_RANKS -> type + " x " + whose + "count x ranks";
            case TYPE_TIMES_RANKS -> type + " x ranks, with the count left out";
            case SUM_OF_COUNTS -> type + " x the sum of the counts";
            case MEAN_OF_COUNTS -> type + " x the sum of the counts / ranks";
        };
    }
}
