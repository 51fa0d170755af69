package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RandomRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionsTest {
    @Provide
    Arbitrary<Release> releases() {
        return Arbitraries.of(Release.all());
    }

    @Property(seed = "1")
    void everyCallIsInExactlyOneCellWhichHasItsSelection(@ForAll long seed, @ForAll("releases") Release release) {
        RandomRules rules = new RandomRules(seed, release);
        Random random = new Random(seed);
        Selector selector = Selector.of(Configuration.of(release)
                .withRules(rules.any())
                .withLayout(new Layout(random.nextInt(3) * 3))
                .with("coll_tuned_gather_algorithm", "" + random.nextInt(3)));
        for (Collective collective : Collective.values()) {
            List<Cell> cells = selector.cells(Region.all(collective));
            for (Cell cell : cells) {
                Call smallest = cell.region().smallestCall().orElseThrow();
                assertThat(cell.region().contains(smallest)).isTrue();
                assertThat(selector.select(smallest)).isEqualTo(cell.selection());
            }
            for (int i = 0; i < 30; i++) {
                Call near = rules.call(collective, 70);
                Call call = i % 2 == 0 || collective == Collective.BARRIER
                        ? near
                        : Call.of(
                                collective,
                                2 + random.nextInt(1 << random.nextInt(11)),
                                1 + random.nextInt(1 << random.nextInt(18)),
                                4);
                assertThat(cells.stream().filter(cell -> cell.region().contains(call)))
                        .as("%s", call)
                        .containsExactly(selector.cellOf(call).orElseThrow())
                        .allMatch(cell -> cell.selection().equals(selector.select(call)));
            }
        }
    }

    @Property(seed = "2")
    void theSmallestCallIsTheFirstThatBruteForceFinds(@ForAll long seed) {
        Random random = new Random(seed);
        Region region = Region.all(Collective.ALLREDUCE)
                .narrow(Measure.RANKS, Interval.upTo(24))
                .narrow(Measure.COUNT, Interval.upTo(24))
                .narrow(Measure.TYPE_BYTES, new Interval(1, 12));
        for (int i = random.nextInt(5); i >= 0; i--) {
            Measure measure = List.of(
                            Measure.RANKS,
                            Measure.COUNT,
                            Measure.TYPE_BYTES,
                            Measure.BLOCK_BYTES,
                            Measure.TOTAL_BYTES,
                            Measure.TYPE_BYTES_TIMES_RANKS)
                    .get(random.nextInt(6));
            long from = random.nextInt(1 << (1 + measure.ordinal()));
            region = switch (random.nextInt(7)) {
                case 0 -> region.narrow(new Condition.MultipleOf(2 + random.nextInt(3), random.nextBoolean()));
                case 1 -> region.narrow(new Condition.PowerOfTwo(random.nextBoolean()));
                case 2 ->
                    region.narrow(new Condition.Line(
                            List.of(Measure.COUNT, Measure.BLOCK_BYTES, Measure.TOTAL_BYTES)
                                    .get(random.nextInt(3)),
                            1.0 / (1 + random.nextInt(8)),
                            random.nextInt(5),
                            random.nextBoolean(),
                            random.nextBoolean()));
                case 3 -> region.narrow(new Condition.Limit(measure, from, random.nextBoolean()));
                default -> region.narrow(measure, new Interval(from, from + random.nextInt(1 << random.nextInt(6))));
            };
        }

        assertThat(region.smallestCall()).as("%s", region).isEqualTo(bruteForce(region));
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
