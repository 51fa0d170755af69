package org.collsim.check.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Test;

class MapperTest {
    @Property(seed = "11", tries = 150)
    void everyRowAgreesWithSingleCalls(
            @ForAll("files") RuleFile file, @ForAll boolean nodes, @ForAll boolean commutative, @ForAll boolean wide) {
        Configuration configuration =
                Configuration.of(file.release()).withRules(file).withLayout(new Layout(nodes ? 4 : 0));
        Selector selector = Selector.of(configuration);
        Mapper mapper = new Mapper(configuration, commutative, OptionalLong.of(wide ? 8 : 1));
        for (DecisionMap map : mapper.maps(Scope.ALL.withMaxRanks(40))) {
            for (Row row : map.rows()) {
                for (Span span : row.spans()) {
                    long last = Math.min(span.bytes().max(), span.bytes().min() + 300_000);
                    for (Call call : List.of(
                            map.axis()
                                    .callAt(
                                            map.collective(),
                                            (int) row.ranks().min(),
                                            span.bytes().min()),
                            map.axis()
                                    .callAt(map.collective(), (int) row.ranks().max(), last))) {
                        // 32-bit overflows are on no map.
                        if (call.blockBytes() * call.commSize() < Integer.MAX_VALUE) {
                            assertAgrees(
                                    spanAt(row, map.axis().measure().of(call)),
                                    Prognosis.of(selector, call.withCommutative(commutative)));
                        }
                    }
                }
            }
        }
    }

    @Provide
    Arbitrary<RuleFile> files() {
        return Any.ruleFile().with(Flaw.careless()).inAnySyntax();
    }

    /** A failure that may also end well stands for sizes of which only some fail. */
    private static void assertAgrees(Span span, Prognosis prognosis) {
        Call call = prognosis.call();
        Set<Outcome> drawn = span.failure().map(Failure::outcomes).orElse(Set.of(Outcome.OK));
        if (prognosis.trouble().isPresent()) {
            assertThat(span.failure()).as("%s", call).isPresent();
        } else if (!drawn.contains(Outcome.UNKNOWN)) {
            assertThat(drawn).as("%s", call).contains(Outcome.OK);
        }
        if (prognosis
                        .handover()
                        .filter(how -> how.reason().toString().endsWith("error"))
                        .isEmpty()
                && prognosis.trouble().isEmpty()) {
            assertThat(span.selection())
                    .as("%s", call)
                    .isEqualTo(prognosis.root().selection());
        }
    }

    @Test
    void marksAKnownBugThatMakesNoRegion() {
        Configuration old = Configuration.of("3.1").withRules(RuleText.of("test", "1 3 1 2 1 0 4 0 0"));
        assertThat(spanAt(
                                new Mapper(old)
                                        .map(Collective.ALLTOALL, Scope.ALL)
                                        .rows()
                                        .get(0),
                                64)
                        .failure()
                        .orElseThrow()
                        .why())
                .contains("known bug");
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
