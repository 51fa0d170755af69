package org.collsim.catalogue;

import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_BASIC_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RECURSIVE_DOUBLING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RING;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_BASIC_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_CHAIN;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BLOCK_BASIC_LINEAR;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;

import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.trait.MessageTrait;
import org.jspecify.annotations.Nullable;

/** The preconditions that algorithms test for themselves, and the algorithms they turn to when one does not hold. */
public final class Fallbacks {
    private static final String ODD = "the number of ranks is odd";
    private static final String NOT_COMMUTATIVE = "the operation is not commutative";
    private static final String BELOW_RANKS = "the count is below the number of ranks";
    private static final String BELOW_POWER_OF_TWO = "the count is below the largest power of two in the ranks";

    private final Release release;
    private final Choice from;
    private final Call call;
    private final Arguments arguments;

    private Fallbacks(Release release, Choice from, Call call, int rank) {
        this.release = release;
        this.from = from;
        this.call = call;
        arguments = call.arguments(rank);
    }

    /** The fallbacks that one rank goes through, in order; empty if the selected algorithm itself runs. */
    public static List<Fallback> chain(Release release, Choice selected, Call call, int rank) {
        List<Fallback> chain = new ArrayList<>();
        Fallback next = new Fallbacks(release, selected, call, rank).first();
        while (next != null) {
            chain.add(next);
            next = new Fallbacks(release, next.to(), call, rank).first();
        }
        return List.copyOf(chain);
    }

    /** The algorithm at the end of the {@link #chain}. */
    public static Choice executed(Release release, Choice selected, Call call, int rank) {
        List<Fallback> chain = chain(release, selected, call, rank);
        return chain.isEmpty() ? selected : chain.getLast().to();
    }

    /** Whether the rank runs the in-place routine that every alltoall(v) algorithm turns to, and that has no id. */
    public static boolean runsInPlaceRoutine(Release release, Call call, int rank) {
        return (call.collective() == ALLTOALL || call.collective() == ALLTOALLV)
                && call.arguments(rank).inPlace()
                && release.has(MessageTrait.ALLTOALL_TAKES_IN_PLACE);
    }

    private @Nullable Fallback first() {
        int size = call.commSize();
        int count = arguments.recvCount();
        return switch (from.algorithm()) {
            case ALLGATHER_RECURSIVE_DOUBLING ->
                Integer.bitCount(size) == 1
                        ? null
                        : new Fallback(
                                from,
                                Choice.of(release, ALLGATHER_BRUCK, 2, 0, 0),
                                "the number of ranks is not a power of two");
            case ALLGATHER_NEIGHBOR -> when(size % 2 == 1, ALLGATHER_RING, ODD);
            case ALLGATHERV_NEIGHBOR -> when(size % 2 == 1, ALLGATHERV_RING, ODD);
            case ALLREDUCE_RING -> when(count < size, ALLREDUCE_RECURSIVE_DOUBLING, BELOW_RANKS);
            case ALLREDUCE_SEGMENTED_RING ->
                when(
                        count < Segmenting.elementsPerPhase(release, from, size, arguments),
                        ALLREDUCE_RING,
                        from.segmentBytes() == 0
                                ? "the segment size is 0"
                                : "the message is below one segment for each rank");
            case ALLREDUCE_RABENSEIFNER ->
                rabenseifner(ALLREDUCE_BASIC_LINEAR, release.has(MessageTrait.RABENSEIFNER_TAKES_ANY_COUNT));
            case REDUCE_RABENSEIFNER -> rabenseifner(REDUCE_LINEAR, false);
            // The count takes the place of the segment size, though that is in bytes.
            case BCAST_KNOMIAL ->
                from.fanout() >= -1
                        ? null
                        : new Fallback(
                                from,
                                new Choice(BCAST_BINOMIAL, 0, count, 0),
                                "a negative radix leaves no memory for its tree");
            case BCAST_SPLIT_BINARY_TREE -> splitBinaryTree();
            case BCAST_SCATTER_ALLGATHER, BCAST_SCATTER_ALLGATHER_RING ->
                when(count < size && arguments.recvTypeBytes() > 0, BCAST_BASIC_LINEAR, BELOW_RANKS);
            case REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING ->
                when(
                        (long) size * count > Integer.MAX_VALUE && release.has(MessageTrait.BLOCK_CHECKS_TOTAL_COUNT),
                        REDUCE_SCATTER_BLOCK_BASIC_LINEAR,
                        "ranks times count is above 2^31-1");
            case REDUCE_SCATTER_BLOCK_RECURSIVE_HALVING ->
                when(!call.commutative(), REDUCE_SCATTER_BLOCK_BASIC_LINEAR, NOT_COMMUTATIVE);
            default -> null;
        };
    }

    private @Nullable Fallback rabenseifner(TunedAlgorithm linear, boolean takesAnyCount) {
        return call.commutative()
                ? when(
                        !takesAnyCount && arguments.recvCount() < Integer.highestOneBit(call.commSize()),
                        linear,
                        BELOW_POWER_OF_TWO)
                : when(true, linear, NOT_COMMUTATIVE);
    }

    private @Nullable Fallback splitBinaryTree() {
        long typeBytes = arguments.recvTypeBytes();
        long asked = from.value(Knob.SEGMENT_SIZE);
        if (asked > 0 && (typeBytes <= 0 || typeBytes >= 1L << 32)) {
            return null; // it has divided by 0 before it gets here: the type's size, or the elements in a segment
        }
        long segmentBytes = asked == 0 ? 0 : Math.max(asked, typeBytes);
        int smallerHalf = arguments.recvCount() / 2;
        if (smallerHalf > 0 && segmentBytes <= smallerHalf * typeBytes) {
            return null;
        }
        return new Fallback(
                from,
                new Choice(BCAST_CHAIN, 1, (int) segmentBytes, 0),
                smallerHalf == 0 ? "the count is below 2" : "the segment size is above half the message");
    }

    private @Nullable Fallback when(boolean holds, TunedAlgorithm to, String condition) {
        return holds ? new Fallback(from, Choice.of(to), condition) : null;
    }
}
