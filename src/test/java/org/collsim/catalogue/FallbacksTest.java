package org.collsim.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FallbacksTest {
    @ParameterizedTest
    @CsvSource({
        "5.0, ALLREDUCE_SEGMENTED_RING, 0, 4, 3, ring > recursive_doubling",
        "5.0, ALLREDUCE_SEGMENTED_RING, 10, 4, 7, ring",
        "5.0, ALLREDUCE_SEGMENTED_RING, 10, 4, 8, ''",
        "5.0, ALLREDUCE_SEGMENTED_RING, 11, 4, 8, ring",
        "5.0, ALLREDUCE_SEGMENTED_RING, 0, 1024, 4194304, ''",
        "6.0, ALLREDUCE_SEGMENTED_RING, 0, 1024, 4194304, ring",
        "5.0, ALLREDUCE_RABENSEIFNER, 0, 7, 3, basic_linear",
        "5.0, ALLREDUCE_RABENSEIFNER, 0, 7, 4, ''",
        "6.0, ALLREDUCE_RABENSEIFNER, 0, 7, 3, ''",
        "5.0, ALLGATHER_RECURSIVE_DOUBLING, 0, 6, 1, bruck",
        "6.0, ALLGATHER_RECURSIVE_DOUBLING, 0, 6, 1, bruck-k-fanout (fanout 2)",
        "1.3, BCAST_SPLIT_BINARY_TREE, 21, 6, 11, 'chain (fanout 1, segment size 21)'",
        "1.3, BCAST_SPLIT_BINARY_TREE, 20, 6, 11, ''",
        "4.1.2, REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING, 0, 2, 1073741824, ''",
        "4.1.3, REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING, 0, 2, 1073741824, basic_linear"
    })
    void chainsEndWhereTheSourceSays(
            String version, TunedAlgorithm algorithm, int segmentBytes, int ranks, int count, String targets) {
        Release release = Release.of(version);
        List<Fallback> chain = Fallbacks.chain(
                release,
                new Choice(algorithm, 0, segmentBytes, 0),
                Call.of(algorithm.collective(), ranks, count, 4),
                0);
        assertThat(chain.stream()
                        .map(fallback -> fallback.to().describe(release))
                        .collect(Collectors.joining(" > ")))
                .isEqualTo(targets);
    }

    @Test
    void anUnsegmentedRingWhoseProductWrapsToZeroCrashes() {
        Choice ring = Choice.of(TunedAlgorithm.ALLREDUCE_SEGMENTED_RING);
        AlgorithmFailure failure = Hazards.of(Release.of("5.0"), ring, Call.of(Collective.ALLREDUCE, 1024, 1 << 22, 4))
                .orElseThrow();
        assertThat(failure.hazard()).isEqualTo(Hazard.SEGMENT_PRODUCT_WRAPS);
        assertThat(failure.outcomes()).containsExactly(Outcome.CRASH);
    }

    @Test
    void theCatalogueAnswersForTheLargestCallsWithoutOverflow() {
        Release release = Release.of("6.0");
        List<TunedAlgorithm> overflowing = List.of(
                TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK,
                TunedAlgorithm.GATHER_BINOMIAL,
                TunedAlgorithm.REDUCE_SCATTER_NON_OVERLAPPING,
                TunedAlgorithm.REDUCE_SCATTER_RECURSIVE_HALVING,
                TunedAlgorithm.SCATTER_BINOMIAL);
        for (TunedAlgorithm algorithm : TunedAlgorithm.values()) {
            Call call = Call.of(algorithm.collective(), Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
            Choice executed = Fallbacks.executed(release, Choice.of(release, algorithm, 4, -1, 2), call, 0);
            assertThat(Hazards.of(release, executed, call).isPresent())
                    .as("%s", algorithm)
                    .isEqualTo(algorithm.isTwoProc() || overflowing.contains(algorithm));
            assertThat(executed.subCalls(release, call))
                    .allMatch(nested -> nested.call().blockBytes() > 0);
        }
    }
}
