package org.collsim.catalogue;

import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.trait.MessageTrait;

/** The algorithms that are basic's own. For all else it calls a function of tuned's, which is a {@link Choice}. */
public enum BasicAlgorithm implements SelectedAlgorithm {
    ALLREDUCE_NONOVERLAPPING("nonoverlapping"),
    ALLTOALLW_LINEAR("linear"),
    BARRIER_LOG("log"),
    BCAST_LOG("log"),
    GATHERV_LINEAR("linear"),
    REDUCE_LOG("log"),
    REDUCE_SCATTER_NON_OVERLAPPING("non-overlapping"),
    REDUCE_SCATTER_RECURSIVE_HALVING("recursive_halving"),
    SCATTERV_LINEAR("linear");

    /** No parameter names them, so those that send what one of tuned's does have its name. */
    private final String label;

    BasicAlgorithm(String label) {
        this.label = label;
    }

    @Override
    public String nameIn(Release release) {
        return label;
    }

    @Override
    public List<SubCall> subCalls(Release release, Call call) {
        return switch (this) {
            case ALLREDUCE_NONOVERLAPPING -> NestedCalls.of(Choice.of(TunedAlgorithm.ALLREDUCE_NONOVERLAPPING), call);
            // Unlike tuned's, its reduce is never in place.
            case REDUCE_SCATTER_NON_OVERLAPPING ->
                NestedCalls.of(
                        Choice.of(TunedAlgorithm.REDUCE_SCATTER_NON_OVERLAPPING),
                        call.withArguments(0, call.arguments(0).withInPlace(false)));
            default -> List.of();
        };
    }

    @Override
    public boolean needsEqualCounts(Release release) {
        return !label.equals("linear");
    }

    @Override
    public Optional<String> unmodelled(Release release, Call call) {
        return this == ALLTOALLW_LINEAR
                        && call.common().inPlace()
                        && (release.has(MessageTrait.IN_PLACE_SPARE_IS_OWN_BLOCK)
                                || release.has(MessageTrait.OLDER_THAN_MODELLED_MESSAGES))
                ? Optional.of("this release has its own code for alltoallw with MPI_IN_PLACE")
                : TypeCoverage.gap(release, call);
    }

    /** Before 5.0, gatherv and scatterv post a message for any count above 0, even of a datatype of size 0. */
    @Override
    public Optional<AlgorithmFailure> failure(Release release, Call call) {
        boolean rootPosts = call.elementsBefore(1) > 0;
        boolean differs = (this == GATHERV_LINEAR || this == SCATTERV_LINEAR)
                && !release.has(MessageTrait.BASIC_SKIPS_EMPTY_TYPES)
                && call.hasEvenBlocks()
                && call.distinctRanks().stream()
                        .anyMatch(rank ->
                                rank != call.root() && (call.significant(rank).recvCount() > 0) != rootPosts);
        return Optional.of(
                        new AlgorithmFailure(
                                Hazard.RELEASE_BUG,
                                rootPosts == (this == GATHERV_LINEAR) ? Set.of(HANG) : Set.of(OK, WRONG),
                                "one side passes a count of 0 and the other elements of a datatype of size 0, so only one of them posts a message"))
                .filter(failure -> differs);
    }
}
