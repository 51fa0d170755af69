package org.collsim.check.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.junit.jupiter.api.Test;

class MapperTest {
    @Property(seed = "11", shrinking = ShrinkingMode.OFF)
    void everyRowAgreesWithSingleCalls(@ForAll long seed) {
        RandomRules random = new RandomRules(seed);
        Release release = random.release();
        Configuration configuration = Configuration.of(release)
                .withRules(random.file(release, random.collectives(9)))
                .withLayout(new Layout(random.flip() ? 0 : 4));
        boolean commutative = random.flip();
        int typeBytes = random.flip() ? 1 : 8;
        Selector selector = Selector.of(configuration);
        Scope scope = Scope.ALL.withCollectives(random.collectives(5)).withMaxRanks(70);
        for (DecisionMap map : new Mapper(configuration, commutative, OptionalLong.of(typeBytes)).maps(scope)) {
            for (Row row : map.rows()) {
                for (int i = 0; i < 20; i++) {
                    int ranks =
                            (int) (i % 2 == 0 ? row.ranks().min() : row.ranks().max());
                    Call call =
                            random.callOn(map.collective(), ranks, typeBytes).withCommutative(commutative);
                    Span span = spanAt(row, map.axis().measure().of(call));
                    assertThat(span.selection()).as("%s", call).isEqualTo(selector.select(call));
                    assertThat(span.failure().isPresent())
                            .as(
                                    "%s on %s with%n%s",
                                    call,
                                    release,
                                    configuration.rules().orElseThrow().text())
                            .isEqualTo(Prognosis.of(selector, call).trouble().isPresent());
                }
            }
        }
    }

    @Test
    void showsAFailureThatIsOneRankAndOneByteWide() {
        DecisionMap map = map("1  7 3  2 0  37 3  0 0 0 0  999 13 0 0  1000 0 0 0  38 0", Collective.BCAST);
        List<Row> failing = map.rows().stream()
                .filter(row ->
                        row.spans().stream().anyMatch(span -> span.failure().isPresent()))
                .toList();
        assertThat(failing).extracting(Row::ranks).containsExactly(Interval.of(37));
        Span span = spanAt(failing.get(0), 999);
        assertThat(span.bytes()).isEqualTo(Interval.of(999));
        assertThat(span.failure().orElseThrow().outcomes()).containsExactly(Outcome.MPI_ERR_ARG);
    }

    @Test
    void marksAnAllreduceThatCallsAFailingBcast() {
        DecisionMap map = map("2  2 1 2 1 0 2 0 0  7 1 2 2 0 0 0 0 64 13 0 0", Collective.ALLREDUCE);
        assertThat(spanAt(map.rows().get(0), 63).failure()).isEmpty();
        assertThat(spanAt(map.rows().get(0), 64).failure().orElseThrow().why()).contains("in the bcast that it calls");
    }

    @Test
    void marksRingAsARiskAndRecursiveDoublingAsNone() {
        Row row = map("1  2 1 2 2 0 3 0 0 4096 4 0 0", Collective.ALLREDUCE)
                .rows()
                .get(0);
        assertThat(row.ranks()).isEqualTo(new Interval(2, Integer.MAX_VALUE));
        assertThat(row.spans()).extracting(span -> span.risk().isPresent()).containsExactly(false, true);
        assertThat(row.spans()).allMatch(span -> span.failure().isEmpty());
    }

    @Test
    void givesThresholdsOnTheTotalPerRank() {
        List<Row> rows =
                map("1  3 1 2 2 0 3 0 0 8192 2 0 0", Collective.ALLTOALL).rows();
        Row at64 = rows.stream()
                .filter(row -> row.ranks().contains(64))
                .findFirst()
                .orElseThrow();
        assertThat(at64.sample()).isTrue();
        assertThat(at64.spans()).extracting(Span::bytes).containsExactly(Interval.upTo(127), Interval.from(128));
    }

    private static DecisionMap map(String rules, Collective collective) {
        return new Mapper(Configuration.of("4.1").withRules(RuleText.of("test", rules))).map(collective, Scope.ALL);
    }

    private static Span spanAt(Row row, long bytes) {
        List<Span> spans = row.spans().stream()
                .filter(span -> span.bytes().contains(bytes))
                .toList();
        assertThat(spans).as("spans at %d bytes on %s", bytes, row.ranks()).hasSize(1);
        return spans.get(0);
    }
}
