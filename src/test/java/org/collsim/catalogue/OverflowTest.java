package org.collsim.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.testkit.Any;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverflowTest {
    private static final int MAX = Integer.MAX_VALUE;

    @Test
    void recordedCallsEndAsTheModelSaysAndShowEveryRowMarkedAsRun() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/recorded/big-counts.tsv"));
        Set<Overflow> seen = EnumSet.noneOf(Overflow.class);
        for (String line : lines.subList(1, lines.size())) {
            String[] row = line.split("\t", -1);
            Release release = Release.of(row[0]);
            Collective collective = Collective.parse(row[1]);
            Choice choice =
                    new Choice(TunedAlgorithm.parse(release, collective, row[2]), 0, Integer.parseInt(row[3]), 0);
            Call call = Call.of(collective, Integer.parseInt(row[4]), Integer.parseInt(row[5]), Long.parseLong(row[6]))
                    .withRoot(Integer.parseInt(row[7]));
            Optional<Overflow> struck = strike(release, choice, row[8].equals("1") ? call.inPlace() : call);
            assertThat(struck.map(Overflow::outcomes).orElse(Set.of(Outcome.OK)))
                    .as(line)
                    .map(Outcome::toString)
                    .contains(row[9]);
            struck.ifPresent(seen::add);
        }
        assertThat(Overflow.values()).filteredOn(Overflow::wasRun).containsExactlyElementsOf(seen);
    }

    /** The last column is the largest count that works. */
    @ParameterizedTest
    @CsvSource({
        "GATHER_OFFSET, 5.0, GATHER_BINOMIAL, 8, 1, 0, 536870911",
        "GATHER_OFFSET, 1.3, GATHER_BINOMIAL, 9, 8, 5, 268435455",
        "GATHER_OFFSET, 4.1, GATHER_BINOMIAL, 2147483647, 1, 0, 1",
        "GATHER_SUBTREE_COUNT, 6.0, GATHER_BINOMIAL, 8, 1, 0, 1073741823",
        "GATHER_SUBTREE_COUNT, 6.0, GATHER_BINOMIAL, 15, 1, 0, 536870911",
        "SCATTER_OFFSET, 4.1.0, SCATTER_BINOMIAL, 5, 8, 1, 536870911",
        "SCATTER_OFFSET, 5.0, SCATTER_BINOMIAL, 5, 1, 0, 536870911",
        "SCATTER_PACKED_SUBTREE, 6.0, SCATTER_BINOMIAL, 5, 1, 0, 1073741823",
        "SCATTER_PACKED_SUBTREE, 4.0.6, SCATTER_BINOMIAL, 7, 8, 0, 89478485",
        "SCATTER_PACKED_SUBTREE, 4.1.1, SCATTER_BINOMIAL, 3, 4, 0, 536870911",
        "SCATTER_PACKED_TOTAL, 6.0, SCATTER_BINOMIAL, 7, 8, 3, 38347922",
        "ALLGATHER_BRUCK_COUNT, 5.0, ALLGATHER_BRUCK, 5, 4, 0, 1073741823",
        "ALLGATHER_BRUCK_COUNT, 3.1, ALLGATHER_RECURSIVE_DOUBLING, 7, 4, 0, 715827882",
        "ALLGATHER_MESSAGE_COUNT, 4.0.0, ALLGATHER_RECURSIVE_DOUBLING, 16, 4, 0, 268435455",
        "ALLGATHER_MESSAGE_COUNT, 3.1, ALLGATHER_NEIGHBOR, 16, 4, 0, 1073741823",
        "ALLGATHERV_JOINED_BLOCKS, 4.0.0, ALLGATHERV_DEFAULT, 4, 1, 0, 536870911",
        "ALLTOALL_BRUCK_TOTAL, 6.0, ALLTOALL_MODIFIED_BRUCK, 3, 8, 0, 715827882",
        "BCAST_SCATTER_SHARE, 4.0, BCAST_SCATTER_ALLGATHER_RING, 100, 1, 7, 2147483548",
        "REDUCE_SCATTER_TOTAL, 6.0, REDUCE_SCATTER_RECURSIVE_HALVING, 1024, 4, 0, 2097151",
        "REDUCE_SCATTER_BUFFER, 5.0, REDUCE_SCATTER_BUTTERFLY, 3, 4, 0, 715827882",
        "REDUCE_SCATTER_BLOCK_TOTAL, 4.0, REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING, 3, 4, 0, 715827882"
    })
    void aRowBeginsAtItsBoundary(
            Overflow row, String version, TunedAlgorithm algorithm, int ranks, int typeBytes, int root, int count) {
        Release release = Release.of(version);
        Call last = Call.of(algorithm.collective(), ranks, count, typeBytes).withRoot(root);
        Call first =
                Call.of(algorithm.collective(), ranks, count + 1, typeBytes).withRoot(root);
        assertThat(strike(release, Choice.of(algorithm), last)).isEmpty();
        assertThat(strike(release, Choice.of(algorithm), first)).contains(row);
    }

    @ParameterizedTest
    @CsvSource({
        "5.0, GATHER_BINOMIAL, 2", "6.0, GATHER_BINOMIAL, 4", "5.0, SCATTER_BINOMIAL, 2", "5.0, ALLGATHER_BRUCK, 3",
        "6.0, ALLGATHER_BRUCK, 64", "3.1, ALLGATHER_NEIGHBOR, 2", "4.0.1, ALLGATHER_NEIGHBOR, 4",
                "6.0, BCAST_SCATTER_ALLGATHER, 4",
        "6.0, REDUCE_SCATTER_RING, 4", "4.1.3, REDUCE_SCATTER_BLOCK_BUTTERFLY, 4", "4.1.4, ALLTOALL_PAIRWISE, 4"
    })
    void theseTakeTheLargestCount(String version, TunedAlgorithm algorithm, int ranks) {
        assertThat(strike(Release.of(version), Choice.of(algorithm), Call.of(algorithm.collective(), ranks, MAX, 8)))
                .isEmpty();
    }

    @Test
    void inPlaceAlltoallDoesNotRunBruck() {
        Choice bruck = Choice.of(TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK);
        Call call = Call.of(Collective.ALLTOALL, 3, 1 << 30, 1).inPlace();
        assertThat(strike(Release.of("4.1.4"), bruck, call)).contains(Overflow.ALLTOALL_IN_PLACE_OFFSET);
        assertThat(strike(Release.of("4.1.5"), bruck, call)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4.1, false, true", "5.0, true, true", "6.0, false, false"})
    void bruckAlltoallWithTwoTypesCopiesByRelease(String version, boolean byRecvCount, boolean bySendCount) {
        Choice bruck = Choice.of(TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK);
        Call call = Call.of(Collective.ALLTOALL, 2, 1 << 30, 1);
        assertThat(strike(
                                Release.of(version),
                                bruck,
                                call.withCommon(call.common().withSend(1 << 27, 8)))
                        .isPresent())
                .isEqualTo(byRecvCount);
        assertThat(strike(
                                Release.of(version),
                                bruck,
                                call.withCommon(call.common().withRecv(1 << 27, 8)))
                        .isPresent())
                .isEqualTo(bySendCount);
    }

    @Test
    void unevenBlocksCountOnlyIfTheirDisplacementsFit() {
        Release release = Release.of("4.0.0");
        Choice bruck = Choice.of(TunedAlgorithm.ALLGATHERV_BRUCK);
        Call call = Call.of(Collective.ALLGATHERV, 4, 1, 1);
        assertThat(strike(release, bruck, call.withCounts(List.of(1, 1, 1, MAX))))
                .contains(Overflow.ALLGATHERV_JOINED_BLOCKS);
        assertThat(strike(release, bruck, call.withCounts(List.of(1, 1, 1, MAX - 1))))
                .isEmpty();
        assertThat(strike(release, bruck, call.withCounts(List.of(1, 1, MAX, 1))))
                .isEmpty();
    }

    @Provide
    Arbitrary<Release> releases() {
        return Any.release();
    }

    /** Each has the largest count that keeps below the limit. */
    @Provide
    Arbitrary<Call> calls() {
        return Any.call()
                .kinds(CallKind.PLAIN)
                .ranks(2, 1 << 23)
                .typeBytes(1, 2, 8, 32)
                .map(call -> {
                    long typeBytes = Math.max(1, call.common().recvTypeBytes());
                    return call.withCommon(Arguments.of((int) (MAX / call.commSize() / typeBytes), typeBytes));
                });
    }

    @Property(tries = 3000, seed = "1")
    void nothingOverflowsWhileAllBlocksTogetherAreBelow2GiB(
            @ForAll("releases") Release release,
            @ForAll("calls") Call plain,
            @ForAll boolean inPlace,
            @ForAll int segmentBytes) {
        Call call = inPlace && plain.collective().allowsInPlace() ? plain.inPlace() : plain;
        for (Overflow row : Overflow.values()) {
            assertThat(row.algorithms())
                    .as("%s", row)
                    .filteredOn(algorithm -> algorithm.collective() == call.collective())
                    .noneMatch(algorithm -> row.hits(release, new Choice(algorithm, 0, segmentBytes, 0), call));
        }
    }

    @Test
    void theManualListsEveryRow() throws IOException {
        List<String> table = Files.readAllLines(Path.of("docs/large-counts.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .toList();
        assertThat(table).hasSameSizeAs(Overflow.values());
        for (Overflow row : Overflow.values()) {
            assertThat(table.get(row.ordinal()))
                    .startsWith("| `" + row.label() + "` |")
                    .contains(row.algorithms().stream()
                            .map(TunedAlgorithm::enumerator)
                            .toList())
                    .endsWith("| `%s` | %s | %s |"
                            .formatted(
                                    row.releases(),
                                    row.upstream().isEmpty() ? "none" : row.upstream(),
                                    row.wasRun() ? "run" : "read"));
        }
    }

    private static Optional<Overflow> strike(Release release, Choice selected, Call call) {
        return Hazards.of(release, Fallbacks.executed(release, selected, call, call.root()), call)
                .flatMap(AlgorithmFailure::fault)
                .filter(Overflow.class::isInstance)
                .map(Overflow.class::cast);
    }
}
