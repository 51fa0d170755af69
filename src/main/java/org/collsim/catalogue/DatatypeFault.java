package org.collsim.catalogue;

import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_DEFAULT;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_SPARBIT;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_SEGMENTED_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.GATHER_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.SCATTER_BINOMIAL;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.datatype.TypeShape;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** The bugs of tuned's and libnbc's algorithms that only some datatypes meet. Han's are among its own faults. */
public enum DatatypeFault implements TunedFault {
    ALLREDUCE_RING_LOWER_BOUND("-", "", DatatypeFault.OFFSET_IGNORED, ALLREDUCE_RING, ALLREDUCE_SEGMENTED_RING),
    ALLTOALL_BRUCK_LAYOUTS(
            "-4.1",
            "#10488",
            "it moves the blocks through the receive buffer in the send type, and the two types differ in layout",
            ALLTOALL_MODIFIED_BRUCK),
    GATHER_BINOMIAL_OVERLAP(
            "-",
            "",
            "an inner rank collects its subtree's blocks in its own send type, and that many elements of it overlap",
            GATHER_BINOMIAL),
    SCATTER_BINOMIAL_OVERLAP(
            "-4.0.5, 4.1.0",
            "#8285",
            "an inner rank keeps its subtree's blocks in its own receive type, and that many elements of it overlap",
            SCATTER_BINOMIAL),
    ALLGATHERV_EMPTY_RECEIVE(
            "-4.1",
            "#9619",
            "it sends nothing for a count of 0, but rank 0 waits for its elements of a datatype of size 0",
            ALLGATHERV_DEFAULT),
    ALLGATHERV_SPARBIT_OWN_BLOCK(
            "5.0-",
            "",
            "it copies a rank's own block into the send count of elements of the receive type, and with a send type that has gaps that writes past the block",
            ALLGATHERV_SPARBIT),
    IREDUCE_LOWER_BOUND("-", "", DatatypeFault.OFFSET_IGNORED),
    IALLREDUCE_RING_LOWER_BOUND("4.0.7-4.0, 4.1.2-", "", DatatypeFault.OFFSET_IGNORED),
    /** It lies in the operation, and so in every algorithm. */
    UNSIGNED_LONG_MIN_MAX(
            "4.0.7-4.0, 4.1.2-4.1.4",
            "#10538",
            "it compares MPI_UNSIGNED_LONG as if it were signed, so MPI_MIN and MPI_MAX go wrong for values from 2^63; other operations work");

    public static final String OFFSET_IGNORED =
            "it does not allow for the datatype's true lower bound in a temporary buffer, and so corrupts the heap";

    private final Set<TunedAlgorithm> algorithms;

    private final BugFacts facts;

    DatatypeFault(String releases, String fix, String why, TunedAlgorithm... algorithms) {
        facts = BugFacts.of(Versions.of(releases), fix, true, why, WRONG, CRASH);
        this.algorithms = Set.of(algorithms);
    }

    @Override
    public boolean hits(Release release, Choice executed, Call call) {
        return hits(call);
    }

    /** How a call fails in code that has this bug, if it does. */
    public Optional<AlgorithmFailure> strike(Release release, Call call) {
        return isIn(release) && call.commSize() > 1 && hits(call) ? Optional.of(failure()) : Optional.empty();
    }

    private boolean hits(Call call) {
        Arguments root = call.rootArguments();
        return switch (this) {
            case ALLREDUCE_RING_LOWER_BOUND -> root.recvShape().isOffset();
            // On two ranks only a root in place has a use for the buffer.
            case IREDUCE_LOWER_BOUND -> root.recvShape().isOffset() && (call.commSize() > 2 || root.inPlace());
            case IALLREDUCE_RING_LOWER_BOUND -> root.recvShape().isOffset() && root.inPlace();
            case ALLTOALL_BRUCK_LAYOUTS ->
                !root.inPlace()
                        && !call.isContiguous()
                        && call.distinctRanks().stream()
                                .anyMatch(rank -> !call.arguments(rank).sidesLieAlike(call.commSize()));
            case GATHER_BINOMIAL_OVERLAP, SCATTER_BINOMIAL_OVERLAP -> !call.isContiguous() && aSubtreeOverlaps(call);
            case ALLGATHERV_SPARBIT_OWN_BLOCK ->
                !call.isContiguous()
                        && call.distinctRanks().stream()
                                .map(call::significant)
                                .anyMatch(own ->
                                        !own.sendShape().isContiguous() && own.sendTypeBytes() < own.recvTypeBytes());
            case ALLGATHERV_EMPTY_RECEIVE ->
                root.recvTypeBytes() == 0
                        && !root.inPlace()
                        && call.hasEvenBlocks()
                        && root.recvCount() > 0
                        && (call.common().sendCount() == 0
                                || call.distinctRanks().stream()
                                        .anyMatch(rank ->
                                                rank > 0 && call.arguments(rank).sendCount() == 0));
            case UNSIGNED_LONG_MIN_MAX ->
                call.collective().isReduction()
                        && call.commutative()
                        && root.recvBytes() > 0
                        && root.recvShape().equals(TypeShape.UNSIGNED_LONG);
        };
    }

    /** In a binomial tree, the rank at a distance from the root has as many ranks below it as that distance's lowest bit. */
    private static boolean aSubtreeOverlaps(Call call) {
        int size = call.commSize();
        int lastChild = Integer.highestOneBit(size - 1);
        for (int rank : call.distinctRanks()) {
            int distance = Math.floorMod(rank - call.root(), size);
            long subtree = call.byRank().containsKey(rank)
                    ? Math.min(Integer.lowestOneBit(distance), size - distance)
                    : Math.max(lastChild / 2, size - lastChild);
            Arguments own = call.significant(rank);
            if (distance > 0
                    && subtree > 1
                    && own.recvShape().capacity() > 0
                    && subtree * own.recvCount() > own.recvShape().capacity()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Hazard hazard() {
        return this == ALLGATHERV_EMPTY_RECEIVE ? Hazard.RELEASE_BUG : Hazard.DATATYPE_LAYOUT;
    }

    @Override
    public Set<TunedAlgorithm> algorithms() {
        return algorithms;
    }

    @Override
    public BugFacts facts() {
        return facts;
    }

    @Override
    public Set<Outcome> outcomes() {
        return switch (this) {
            case ALLGATHERV_EMPTY_RECEIVE -> EnumSet.of(HANG);
            case GATHER_BINOMIAL_OVERLAP -> EnumSet.of(WRONG);
            case UNSIGNED_LONG_MIN_MAX -> EnumSet.of(OK, WRONG);
            default -> facts.outcomes();
        };
    }

    @Override
    public boolean wasRun() {
        return this != SCATTER_BINOMIAL_OVERLAP;
    }
}
