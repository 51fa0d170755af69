package org.collsim.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FixedFaultTest {
    private record Example(String version, Call firing, Call nearMiss) {}

    private static Example example(FixedFault fault) {
        Call plain = Call.of(fault.algorithms().iterator().next().collective(), 2, 10, 4);
        return switch (fault) {
            case ALLGATHER_IN_PLACE_NULL_TYPE,
                    ALLGATHERV_IN_PLACE_NULL_TYPE,
                    GATHER_IN_PLACE_NULL_TYPE,
                    SCATTER_IN_PLACE_NULL_TYPE ->
                new Example("3.1.6", CallKind.IN_PLACE_NULL_TYPE.apply(plain), plain.inPlace());
            case SCATTER_EMPTY_TYPE ->
                new Example("4.1.0", Call.of(Collective.SCATTER, 3, 1, 0), Call.of(Collective.SCATTER, 2, 1, 0));
            case ALLTOALL_RECEIVES_NOT_AWAITED -> new Example("4.0.1", Call.of(Collective.ALLTOALL, 3, 1, 4), plain);
            case ALLTOALL_SEND_NOT_AWAITED -> new Example("4.0.1", plain, plain.inPlace());
            case BCAST_NEGATIVE_COUNT ->
                new Example("4.0.3", Call.of(Collective.BCAST, 7, 11, 4), Call.of(Collective.BCAST, 7, 12, 4));
            case ALLTOALLV_IN_PLACE_UNEVEN ->
                new Example(
                        "4.1.2",
                        plain.withCounts(List.of(3, 7)).inPlace(),
                        plain.withCounts(List.of(7, 3)).inPlace());
            case ALLTOALLV_EMPTY_RECEIVE ->
                new Example(
                        "4.1.8", plain.withCommon(new Arguments(0, 4, 1, 0, false)), CallKind.EMPTY_TYPE.apply(plain));
            case ALLTOALLV_EMPTY_SEND ->
                new Example(
                        "5.0.2",
                        plain.withCommon(new Arguments(1, 0, 0, 4, false)),
                        plain.withCommon(new Arguments(0, 0, 0, 4, false)));
            case GATHER_TRUNCATION_LOST ->
                new Example(
                        "5.0.10", CallKind.ONE_BIG_ELEMENT.apply(plain), plain.withArguments(1, Arguments.of(1, 40)));
            case ALLGATHER_TRUNCATION_LOST ->
                new Example(
                        "6.0",
                        plain.withCommon(new Arguments(11, 4, 10, 4, true)),
                        plain.withCommon(new Arguments(10, 4, 10, 4, true)));
        };
    }

    @ParameterizedTest
    @EnumSource
    void hitsItsCallAndNeitherANearMissNorAnotherRelease(FixedFault fault) {
        Example example = example(fault);
        Release release = Release.of(example.version);
        Release without = fault.fixedIn(release).orElse(Release.of("5.0.9"));
        for (TunedAlgorithm algorithm : fault.algorithms()) {
            Choice choice = Choice.of(release, algorithm, 2, 8, 1);
            assertThat(faultOf(release, choice, example.firing)).contains(fault);
            assertThat(faultOf(release, choice, example.nearMiss)).isNotEqualTo(Optional.of(fault));
            assertThat(faultOf(without, choice, example.firing)).isNotEqualTo(Optional.of(fault));
        }
    }

    @Test
    void inPlaceAlltoallvFailsExactlyWhereRunningItDoes() {
        Random random = new Random(10066);
        for (int draw = 0; draw < 2000; draw++) {
            List<Integer> counts =
                    random.ints(1 + random.nextInt(5), 0, 3).boxed().toList();
            Call call = Call.of(Collective.ALLTOALLV, 2 + random.nextInt(random.nextBoolean() ? 4 : 24), 2, 4);
            assertRunsAsStated(
                    "4.1.2",
                    TunedAlgorithm.ALLTOALLV_PAIRWISE,
                    call.withCounts(counts).inPlace());
        }
    }

    @Test
    void emptyBlocksFailExactlyWhereRunningThemDoes() {
        for (int bits = 0; bits < 32; bits++) {
            Call call = Call.of(Collective.ALLTOALLV, 2 + (bits >> 4), 0, 0)
                    .withCommon(new Arguments(bits & 1, 0, bits >> 1 & 1, 0, false))
                    .withArguments(1, new Arguments(bits >> 2 & 1, 0, bits >> 3 & 1, 0, false));
            assertRunsAsStated("4.1.6", TunedAlgorithm.ALLTOALLV_BASIC_LINEAR, call);
        }
    }

    @Test
    void unequalFirstSegmentsFailExactlyWhereRunningThemDoes() {
        List<Arguments> blocks = List.of(
                Arguments.of(60, 1),
                Arguments.of(20, 3),
                Arguments.of(15, 4),
                Arguments.of(10, 6),
                Arguments.of(1, 60));
        for (Arguments common : blocks) {
            for (Arguments own : blocks) {
                for (int rank = 0; rank < 3; rank++) {
                    Call call = Call.of(Collective.GATHER, 3, 60, 1)
                            .withCommon(common)
                            .withArguments(rank, own);
                    assertRunsAsStated("5.0.9", TunedAlgorithm.GATHER_LINEAR_SYNC, call);
                    assertRunsAsStated("5.0.10", TunedAlgorithm.GATHER_LINEAR_SYNC, call);
                }
            }
        }
    }

    @Test
    void theManualHasEveryRowAndNoOther() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("docs/known-faults.md")).stream()
                .filter(line -> line.matches("\\| `[a-z-]+` \\|.*"))
                .filter(line -> Stream.of(DatatypeFault.values())
                        .noneMatch(other -> line.startsWith("| `" + other.label() + "`")))
                .toList();
        assertThat(rows).hasSameSizeAs(FixedFault.values());
        for (FixedFault fault : FixedFault.values()) {
            String fixed = Release.all().stream()
                    .filter(release -> release.has(fault.releases()))
                    .flatMap(release -> fault.fixedIn(release).stream())
                    .distinct()
                    .map(Release::toString)
                    .collect(Collectors.joining(", "));
            assertThat(rows.get(fault.ordinal()))
                    .startsWith("| `" + fault.label() + "` |")
                    .contains(fault.algorithms().stream()
                            .map(algorithm -> "`" + algorithm.enumerator() + "`")
                            .toList())
                    .endsWith("| %s | %s | %s | %s | %s |"
                            .formatted(
                                    fault.outcomes().stream()
                                            .map(outcome -> "`" + outcome + "`")
                                            .collect(Collectors.joining(", ")),
                                    fault.releases(),
                                    fixed.isEmpty() ? "none" : fixed,
                                    fault.upstream().isEmpty() ? "none" : fault.upstream(),
                                    fault.wasRun() ? "run" : "read"));
        }
    }

    private static void assertRunsAsStated(String version, TunedAlgorithm algorithm, Call call) {
        Release release = Release.of(version);
        Choice choice = Choice.of(release, algorithm, 0, 8, 0);
        Execution execution = Execution.of(Selector.of(Configuration.of(release)), call, choice);
        Outcome outcome = Verifier.verify(execution, EagerLimits.RENDEZVOUS).outcome();
        Optional<AlgorithmFailure> stated = Hazards.of(release, choice, call);
        if (stated.flatMap(AlgorithmFailure::fault).equals(Optional.of(FixedFault.ALLTOALLV_EMPTY_SEND))) {
            // Nobody takes the stray message, and here every send waits for its receive.
            assertThat(outcome).as("%s", call).isEqualTo(Outcome.HANG);
        } else {
            assertThat(outcome)
                    .as("%s %s", version, call)
                    .isIn(stated.isPresent() ? stated.get().outcomes() : List.of(Outcome.OK));
        }
    }

    private static Optional<KnownFault> faultOf(Release release, Choice choice, Call call) {
        return Hazards.of(release, choice, call).flatMap(AlgorithmFailure::fault);
    }
}
