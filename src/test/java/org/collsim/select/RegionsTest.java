package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Region.Cell;
import org.collsim.testkit.Any;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionsTest {
    @Provide
    Arbitrary<Configuration> configurations() {
        return Combinators.combine(
                        Arbitraries.oneOf(Any.ruleFile(), Any.ruleFile().damaged()),
                        Arbitraries.of(0, 3, 6),
                        Arbitraries.of("0", "1", "2"))
                .as((file, ranksPerNode, forced) -> Configuration.of(file.release())
                        .withRules(file)
                        .withLayout(new Layout(ranksPerNode))
                        .with("coll_tuned_gather_algorithm", forced));
    }

    @Provide
    Arbitrary<List<Call>> calls() {
        return Any.call().ordinary().ranks(2, 1024).maxBytes(1 << 20).about(300);
    }

    @Property(seed = "1")
    void everyCallIsInExactlyOneCellWhichHasItsSelection(
            @ForAll("configurations") Configuration configuration, @ForAll("calls") List<Call> calls) {
        Selector selector = Selector.of(configuration);
        for (Collective collective : Collective.values()) {
            List<Cell> cells = selector.cells(Region.all(collective));
            for (Cell cell : cells) {
                Call smallest = cell.region().smallestCall().orElseThrow();
                assertThat(cell.region().contains(smallest)).isTrue();
                assertThat(selector.select(smallest)).isEqualTo(cell.selection());
            }
            calls.stream()
                    .filter(call -> call.collective() == collective)
                    .forEach(call -> assertThat(
                                    cells.stream().filter(cell -> cell.region().contains(call)))
                            .as("%s", call)
                            .containsExactly(selector.cellOf(call).orElseThrow())
                            .allMatch(cell -> cell.selection().equals(selector.select(call))));
        }
    }

    @Provide
    Arbitrary<Region> smallRegions() {
        Arbitrary<Measure> sizes = Arbitraries.of(Measure.COUNT, Measure.BLOCK_BYTES, Measure.TOTAL_BYTES);
        Arbitrary<Measure> measures = Arbitraries.oneOf(
                sizes, Arbitraries.of(Measure.RANKS, Measure.TYPE_BYTES, Measure.TYPE_BYTES_TIMES_RANKS));
        Arbitrary<Boolean> either = Arbitraries.of(false, true);
        Arbitrary<Condition> conditions = Arbitraries.oneOf(
                Combinators.combine(Arbitraries.of(2, 3, 4), either).as(Condition.MultipleOf::new),
                either.map(Condition.PowerOfTwo::new),
                Combinators.combine(sizes, upTo(7), upTo(4), either, either)
                        .as((size, slope, offset, below, strict) ->
                                new Condition.Line(size, 1.0 / (1 + slope), offset, below, strict)),
                Combinators.combine(measures, upTo(127), either)
                        .as((measure, at, below) ->
                                new Condition.Limit(measure, at % (2 << measure.ordinal()), below)));
        Arbitrary<Region> bounds = Combinators.combine(measures, upTo(127), upTo(31))
                .as((measure, at, width) -> {
                    long from = at % (2 << measure.ordinal());
                    return Region.all(Collective.ALLREDUCE).narrow(measure, new Interval(from, from + width));
                });
        Region small = Region.all(Collective.ALLREDUCE)
                .narrow(Measure.RANKS, Interval.upTo(24))
                .narrow(Measure.COUNT, Interval.upTo(24))
                .narrow(Measure.TYPE_BYTES, new Interval(1, 12));
        return Arbitraries.oneOf(conditions.map(small::narrow), bounds)
                .list()
                .ofMaxSize(5)
                .reduce(small, Region::intersect);
    }

    private static Arbitrary<Integer> upTo(int most) {
        return Arbitraries.integers().between(0, most);
    }

    @Property(seed = "2")
    void theSmallestCallIsTheFirstThatBruteForceFinds(@ForAll("smallRegions") Region region) {
        assertThat(region.smallestCall()).isEqualTo(bruteForce(region));
        assertThat(bruteForce(region.simplified())).isEqualTo(bruteForce(region));
    }

    private static Optional<Call> bruteForce(Region region) {
        for (int ranks = 2; ranks <= 24; ranks++) {
            for (int typeBytes = 1; typeBytes <= 12; typeBytes++) {
                for (int count = 1; count <= 24; count++) {
                    Call call = Call.of(Collective.ALLREDUCE, ranks, count, typeBytes);
                    if (region.contains(call)) {
                        return Optional.of(call);
                    }
                }
            }
        }
        return Optional.empty();
    }

    @Test
    void aRegionOneByteWideIsFoundAtTheFirstRanksThatDivideIt() {
        Region prime = Region.all(Collective.ALLTOALL).narrow(Measure.TOTAL_BYTES, Interval.of(1_000_003));

        assertThat(prime.smallestCall()).contains(Call.of(Collective.ALLTOALL, 1_000_003, 1, 1));
        assertThat(prime.narrow(Measure.RANKS, Interval.upTo(1_000_002)).isEmpty())
                .isTrue();
    }

    @Test
    void aLargeSizeIsReachedWithALargerTypeRatherThanAWrappingCount() {
        Region huge = Region.all(Collective.GATHER).narrow(Measure.TOTAL_BYTES, Interval.from(1L << 32));

        assertThat(huge.smallestCall()).contains(Call.of(Collective.GATHER, 2, 715_827_883, 3));
        assertThat(huge.contains(Call.of(Collective.GATHER, 2, 1 << 30, 2))).isFalse();
        assertThat(huge.contains(Call.of(Collective.GATHER, 2, (1 << 30) - 1, 4)))
                .isTrue();
        assertThat(huge.contains(Call.of(Collective.SCATTER, 2, (1 << 30) - 1, 4)))
                .isFalse();
    }

    @Test
    void onlyAnEmptyTypeHasSizeZero() {
        assertThat(Region.all(Collective.BCAST)
                        .narrow(Measure.BLOCK_BYTES, Interval.of(0))
                        .smallestCall())
                .contains(Call.of(Collective.BCAST, 2, 1, 0));
        assertThat(Region.all(Collective.ALLTOALL)
                        .narrow(Measure.BLOCK_BYTES, Interval.of(0))
                        .isEmpty())
                .isTrue();
    }

    @Test
    void intersectionKeepsBothRegionsBoundsAndConditions() {
        Region odd = Region.all(Collective.ALLGATHER)
                .narrow(Condition.ODD)
                .narrow(Measure.TOTAL_BYTES, new Interval(100, 199));
        Region many = Region.all(Collective.ALLGATHER).narrow(Measure.RANKS, Interval.from(8));

        assertThat(many.intersect(odd))
                .isEqualTo(odd.intersect(many))
                .hasSameHashCodeAs(odd.intersect(many))
                .isNotEqualTo(odd);
        assertThat(many.intersect(odd).smallestCall()).contains(Call.of(Collective.ALLGATHER, 9, 12, 1));
        assertThat(odd.blockBytesAt(9)).isEqualTo(new Interval(12, 22));
        assertThat(odd.narrow(Condition.ODD.negate()).isEmpty()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1 | bcast     | 5   | 100    | 1 | 4 to 7 ranks, 64 B to under 128 B
            4.1 | alltoall  | 2   | 1      | 1 | 2 ranks, under 2 B per rank
            4.1 | barrier   | 5000| 0      | 0 | 4096 ranks and up
            4.1 | alltoallv | 3   | 1      | 1 | 2 to 3 ranks, any size
            4.0 | allgather | 5   | 100000 | 1 | 3 ranks and up, 50000 B and up over all ranks, odd ranks
            4.0 | allgather | 6   | 100000 | 1 | 3 ranks and up, 50000 B and up over all ranks, even ranks
            4.0 | barrier   | 6   | 0      | 0 | 3 ranks and up, ranks not a power of two
            4.0 | gather    | 4   | 7000   | 1 | any number of ranks, 6001 B to 90 KiB per rank
            4.0 | bcast     | 4   | 1      | 4096 | any number of ranks, count 1, 2 KiB and up
            4.0 | allreduce | 4   | 20000  | 1 | any number of ranks, commutative, 10000 B and up, ranks < count, ranks >= 9.5367E-7 x bytes
            4.0 | bcast     | 4   | 9000000| 1 | any number of ranks, count 2 and up, 370728 B and up, ranks < 0.0000016134 x bytes + 2.1102
            """)
    void aCellSaysWhatItHolds(String release, String collective, int ranks, int count, int typeBytes, String words) {
        Call call = Call.of(Collective.parse(collective), ranks, count, typeBytes);

        assertThat(Selector.of(Configuration.of(release))
                        .cellOf(call)
                        .orElseThrow()
                        .region()
                        .simplified())
                .hasToString(words);
    }
}
