package org.collsim.catalogue;

import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** The algorithms that are basic's own. For all else it calls a function of tuned's, which is a {@link Choice}. */
public enum BasicAlgorithm implements SelectedAlgorithm {
    ALLREDUCE_NONOVERLAPPING("nonoverlapping"),
    BARRIER_LOG("log"),
    BCAST_LOG("log"),
    REDUCE_LOG("log"),
    REDUCE_SCATTER_NON_OVERLAPPING("non-overlapping"),
    REDUCE_SCATTER_RECURSIVE_HALVING("recursive_halving");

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
}
