package org.collsim.check.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.catalogue.SubCall;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.check.walk.Mapper;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Test;

class MapperTest {
    private static final int MAX_RANKS = 26;

    @Property(seed = "11", tries = 150)
    void everyRowAgreesWithSingleCalls(
            @ForAll("configurations") Configuration configuration, @ForAll boolean commutative, @ForAll boolean wide) {
        Selector selector = Selector.of(configuration);
        Mapper mapper = new Mapper(configuration, commutative, OptionalLong.of(wide ? 8 : 1));
        for (DecisionMap map : mapper.maps(Scope.ALL.withMaxRanks(MAX_RANKS))) {
            for (int ranks = 2; ranks <= MAX_RANKS; ranks++) {
                int size = ranks;
                List<Row> holding =
                        map.rows().stream().filter(row -> row.holds(size)).toList();
                assertThat(holding).hasSizeLessThan(2);
                assertThat(map.rows())
                        .as("%d ranks of %s", ranks, map.collective())
                        .anyMatch(row ->
                                row.holds(size) || (row.sample() && row.ranks().min() < size));
                holding.forEach(row -> assertAgrees(selector, map, row, size, commutative));
            }
        }
    }

    @Provide
    Arbitrary<Configuration> configurations() {
        List<Collective> ofHan =
                List.of(Collective.ALLGATHER, Collective.ALLREDUCE, Collective.BCAST, Collective.SCATTER);
        return Combinators.combine(
                        Any.ruleFile().with(Flaw.careless()).inAnySyntax(),
                        Arbitraries.of(Layout.UNKNOWN, new Layout(4), new Layout(3), Layout.byNode(4)),
                        Any.hanFile(Release.of("5.0"), ofHan).optional(0.5))
                .as((file, layout, han) -> {
                    Configuration tuned =
                            Configuration.of(file.release()).withRules(file).withLayout(layout);
                    return han.map(tuned::withHanRules).orElse(tuned);
                });
    }

    private static void assertAgrees(Selector selector, DecisionMap map, Row row, int ranks, boolean commutative) {
        for (Span drawn : row.spans()) {
            for (long bytes : List.of(
                    drawn.bytes().min(),
                    Math.min(drawn.bytes().max(), drawn.bytes().min() + 300_000))) {
                Call call = map.axis().callAt(map.collective(), ranks, bytes).withCommutative(commutative);
                // 32-bit overflows are on no map.
                if (call.blockBytes() * ranks < Integer.MAX_VALUE) {
                    assertAgrees(spanAt(row, map.axis().measure().of(call)), CallTree.of(selector, call));
                }
            }
        }
    }

    @Test
    void rowsTellEvenNodesFromUneven() {
        Configuration spread = Configuration.of("5.0").withLayout(new Layout(64));
        DecisionMap map = new Mapper(spread).map(Collective.BCAST, Scope.ALL);
        assertThat(map.rows())
                .filteredOn(row -> row.holds(192))
                .singleElement()
                .satisfies(row -> assertThat(spanAt(row, 1 << 20).subCalls())
                        .extracting(DecisionMap.SubSelection::name)
                        .containsExactly("bcast across nodes", "ibcast across nodes", "bcast within a node"));
        assertThat(map.rows())
                .filteredOn(row -> row.holds(600))
                .singleElement()
                .satisfies(row ->
                        assertThat(spanAt(row, 1 << 20).selection().component()).isEqualTo("tuned"));
    }

    @Test
    void whatIsNotModelledIsUnknown() {
        Configuration sm =
                Configuration.of("5.0").withLayout(Layout.parse("aabb")).with("coll_han_bcast_low_module", "1");
        DecisionMap map = new Mapper(sm).map(Collective.BCAST, Scope.ALL);
        assertThat(spanAt(map.rows().get(0), 8).failure().orElseThrow().outcomes())
                .containsExactly(Outcome.UNKNOWN);
        assertThat(map.fails()).isFalse();
    }

    /** A failure that may also end well stands for sizes of which only some fail. */
    private static void assertAgrees(Span span, CallTree tree) {
        Call call = tree.call();
        Set<Outcome> drawn = span.failure().map(Failure::outcomes).orElse(Set.of(Outcome.OK));
        if (tree.failure().isPresent()) {
            assertThat(span.failure()).as("%s", call).isPresent();
        } else if (!drawn.contains(Outcome.UNKNOWN)) {
            assertThat(drawn).as("%s", call).contains(Outcome.OK);
        }
        if (tree.hanFallback()
                        .filter(how -> how.reason().toString().endsWith("error"))
                        .isEmpty()
                && tree.failure().isEmpty()) {
            assertThat(span.selection()).as("%s", call).isEqualTo(tree.root().selection());
            if (span.selection().component().equals("han") && tree.unmodelled().isEmpty()) {
                List<CallTree> full = tree.nested().stream()
                        .filter(inner -> inner.madeAs()
                                .filter(sub -> (sub.extent() != SubCall.Extent.LAST_SEGMENT
                                                || tree.nested().stream()
                                                        .noneMatch(other -> other != inner
                                                                && other.call()
                                                                        .name()
                                                                        .equals(inner.call()
                                                                                .name())
                                                                && other.madeAs()
                                                                                .orElseThrow()
                                                                                .on()
                                                                        == sub.on()
                                                                && other.madeAs()
                                                                                .orElseThrow()
                                                                                .extent()
                                                                        != sub.extent()))
                                        && (sub.on().isUp()
                                                || inner.call().commSize()
                                                        == call.layout()
                                                                .low(0, call.commSize())
                                                                .size()))
                                .isPresent())
                        .toList();
                assertThat(span.subCalls().stream()
                                .map(DecisionMap.SubSelection::selection)
                                .distinct())
                        .as("%s", call)
                        .containsExactlyElementsOf(full.stream()
                                .map(inner -> inner.root().selection())
                                .distinct()
                                .toList());
            }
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
