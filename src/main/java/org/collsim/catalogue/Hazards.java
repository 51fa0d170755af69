package org.collsim.catalogue;

import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_ARG;
import static org.collsim.mpi.Outcome.MPI_ERR_OTHER;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.MPI_ERR_UNSUPPORTED_OPERATION;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.MessageTrait;

/**
 * When an algorithm fails, stated without running it. The answers are exact for calls on two or more ranks that all pass
 * the same arguments or MPI_IN_PLACE. They cover the algorithm itself, and not the {@link NestedCalls} that it makes.
 */
final class Hazards {
    private Hazards() {}

    /** How the algorithm that runs, after its {@link Fallbacks}, fails on this call. */
    public static Optional<AlgorithmFailure> of(Release release, Choice executed, Call call) {
        Optional<AlgorithmFailure> refusal = beforeAnyMessage(release, executed, call, call.root());
        Optional<AlgorithmFailure> first = refusal.isPresent() ? refusal : KnownFaults.strike(release, executed, call);
        if (first.isPresent() || Fallbacks.runsInPlaceRoutine(release, call, call.root())) {
            return first;
        }
        if (executed.algorithm().isTwoProc() && call.commSize() != 2) {
            return uncheckedTwoProc(call);
        }
        if (call.collective().isReduction()) {
            return AlgorithmFailure.when(
                    !call.commutative() && call.typeBytes() > 0 && !keepsRankOrder(executed, call),
                    Hazard.NON_COMMUTATIVE_UNSAFE,
                    WRONG,
                    "it combines contributions out of rank order, and the operation is not commutative");
        }
        if (executed.algorithm() == TunedAlgorithm.GATHER_LINEAR_SYNC) {
            return AlgorithmFailure.when(
                    Segmenting.gatherMismatch(executed, call) != 0,
                    Hazard.SEND_COUNT_MISUSED,
                    MPI_ERR_TRUNCATE,
                    "it cuts the first segment in whole elements, which gives the root another length than a sender");
        }
        return sendCountMisused(executed, call);
    }

    /** The failures that stop a rank before it posts anything. Running the algorithm demonstrates all the others. */
    public static Optional<AlgorithmFailure> beforeAnyMessage(Release release, Choice executed, Call call, int rank) {
        Arguments arguments = call.arguments(rank);
        if (Fallbacks.runsInPlaceRoutine(release, call, rank)) {
            return Optional.empty();
        }
        if (arguments.inPlace() && (call.collective() == ALLTOALL || call.collective() == ALLTOALLV)) {
            return AlgorithmFailure.when(
                    true, Hazard.IN_PLACE_UNSUPPORTED, MPI_ERR_ARG, "this release does not take MPI_IN_PLACE here");
        }
        return switch (executed.algorithm()) {
            case ALLGATHER_TWO_PROC, ALLGATHERV_TWO_PROC, ALLTOALL_TWO_PROC, BARRIER_TWO_PROC ->
                AlgorithmFailure.when(
                        call.commSize() != 2 && release.has(MessageTrait.TWO_PROC_CHECKS_SIZE),
                        Hazard.TWO_PROC_WRONG_SIZE,
                        MPI_ERR_UNSUPPORTED_OPERATION,
                        "two_proc works on exactly 2 ranks");
            case ALLGATHER_BRUCK, BCAST_KNOMIAL, REDUCE_KNOMIAL ->
                AlgorithmFailure.when(
                        executed.fanout() < 2 && executed.algorithm().takes(Knob.FANOUT, release),
                        Hazard.RADIX_BELOW_TWO,
                        HANG,
                        "a radix below 2 makes it loop for ever");
            case BCAST_SPLIT_BINARY_TREE ->
                AlgorithmFailure.when(
                        executed.segmentBytes() != 0 && arguments.recvTypeBytes() <= 0,
                        Hazard.EMPTY_TYPE_DIVIDES,
                        CRASH,
                        "it divides the segment size by the datatype's size, which is 0");
            case ALLREDUCE_SEGMENTED_RING ->
                wrappedProduct(Segmenting.ringPhases(release, executed, call.commSize(), arguments), arguments);
            default -> Optional.empty();
        };
    }

    /**
     * Whether the algorithm can fail when ranks describe the same bytes by different counts and datatypes, as MPI allows
     * outside the reductions. Such an algorithm cuts or sizes its messages by elements.
     */
    public static boolean needsEqualCounts(Release release, Choice choice) {
        return switch (choice.algorithm()) {
            case BCAST_SPLIT_BINARY_TREE,
                    BCAST_SCATTER_ALLGATHER,
                    BCAST_SCATTER_ALLGATHER_RING,
                    ALLGATHER_SPARBIT,
                    ALLGATHERV_SPARBIT -> true;
            default ->
                !choice.algorithm().collective().isReduction()
                        && choice.algorithm().takes(Knob.SEGMENT_SIZE, release)
                        && choice.segmentBytes() != 0;
        };
    }

    /** It divides by 0 phases; fewer make it ask for a buffer of negative size, unless the type is empty. */
    private static Optional<AlgorithmFailure> wrappedProduct(int phases, Arguments arguments) {
        return AlgorithmFailure.when(
                phases == 0 || (phases < 0 && arguments.recvTypeBytes() > 0),
                Hazard.SEGMENT_PRODUCT_WRAPS,
                phases == 0 ? CRASH : MPI_ERR_OTHER,
                "ranks times elements per segment wraps at 32 bits, which leaves it no phases to divide the blocks into");
    }

    /** Each rank pairs with its neighbour, whatever the size: the barrier with rank 0 or 1, the others by the lowest bit. */
    private static Optional<AlgorithmFailure> uncheckedTwoProc(Call call) {
        Set<Outcome> outcomes;
        if (call.collective() == BARRIER) {
            outcomes = EnumSet.of(HANG);
        } else if (call.commSize() % 2 == 0) {
            if (call.typeBytes() <= 0) {
                return Optional.empty();
            }
            outcomes = EnumSet.of(WRONG);
        } else {
            outcomes = EnumSet.of(WRONG, HANG, CRASH); // the last rank's peer does not exist
        }
        return Optional.of(new AlgorithmFailure(
                Hazard.TWO_PROC_WRONG_SIZE,
                outcomes,
                "two_proc works on exactly 2 ranks, and this release does not check"));
    }

    private static boolean keepsRankOrder(Choice executed, Call call) {
        int size = call.commSize();
        boolean rootIsLast = call.root() == size - 1;
        return switch (executed.algorithm()) {
            case ALLREDUCE_RING, ALLREDUCE_SEGMENTED_RING, ALLREDUCE_ALLGATHER_REDUCE -> false;
            // A parent puts each child in front of what it has, and the root's first child is the rank after it.
            case REDUCE_CHAIN, REDUCE_PIPELINE, REDUCE_BINARY, REDUCE_BINOMIAL -> rootIsLast && size == 2;
            // This root begins with its farthest child instead.
            case REDUCE_KNOMIAL -> rootIsLast && (size == 2 || (size == 3 && executed.fanout() == 2));
            // A block ends with its owner's contribution; from four ranks on, halving also interleaves the others.
            case REDUCE_SCATTER_RING -> onlyLastRankReceives(call);
            case REDUCE_SCATTER_RECURSIVE_HALVING -> size < 4 && onlyLastRankReceives(call);
            default -> true;
        };
    }

    private static boolean onlyLastRankReceives(Call call) {
        return call.sumOfRecvCounts(0) * call.typeBytes() == call.blockBytes(call.commSize() - 1);
    }

    private static Optional<AlgorithmFailure> sendCountMisused(Choice executed, Call call) {
        Arguments passed = call.common();
        if (passed.recvTypeBytes() <= 0) {
            return Optional.empty();
        }
        return switch (executed.algorithm()) {
            case ALLGATHER_SPARBIT ->
                AlgorithmFailure.when(
                        passed.sendCount() != passed.recvCount(),
                        Hazard.SEND_COUNT_MISUSED,
                        WRONG,
                        "it sends the send count in elements of the receive type, even with MPI_IN_PLACE");
            case ALLGATHERV_SPARBIT ->
                AlgorithmFailure.when(
                        !passed.inPlace() && passed.sendTypeBytes() > passed.recvTypeBytes(),
                        Hazard.SEND_COUNT_MISUSED,
                        MPI_ERR_TRUNCATE,
                        "it copies a rank's own block into the send count of elements of the smaller receive type");
            case ALLGATHER_DIRECT_MESSAGING ->
                AlgorithmFailure.when(
                        passed.inPlace() && passed.sendBytes() < passed.recvBytes(),
                        Hazard.SEND_COUNT_MISUSED,
                        WRONG,
                        "it sends by the send count and type, which MPI_IN_PLACE tells it to ignore");
            default -> Optional.empty();
        };
    }
}
