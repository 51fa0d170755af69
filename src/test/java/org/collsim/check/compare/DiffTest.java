package org.collsim.check.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Test;

class DiffTest {
    private static final List<Collective> OF_HAN = List.of(
            Collective.ALLGATHER,
            Collective.ALLREDUCE,
            Collective.BARRIER,
            Collective.BCAST,
            Collective.GATHER,
            Collective.REDUCE,
            Collective.SCATTER);

    @Property(seed = "5", tries = 100)
    void regionsEqualBruteForce(
            @ForAll("configurations") Configuration before,
            @ForAll("configurations") Configuration after,
            @ForAll("calls") List<Call> calls) {
        List<Difference> differences = Diff.between(before, after).differences().stream()
                .filter(each -> each.within().isEmpty())
                .toList();
        Selector first = Selector.of(before);
        Selector second = Selector.of(after);
        calls.forEach(call -> assertListedIfDifferent(differences, first, second, call));
        for (Difference difference : differences) {
            Call smallest = difference.region().smallestCall().orElseThrow();
            assertThat(Observed.of(first, smallest)).isNotEqualTo(Observed.of(second, smallest));
            assertListedIfDifferent(differences, first, second, smallest);
        }
    }

    @Provide
    Arbitrary<Configuration> configurations() {
        return Combinators.combine(Any.ruleFile().with(Flaw.careless()).inAnySyntax(), Arbitraries.of(0, 6))
                .as((file, perNode) -> Configuration.of(file.release())
                        .withLayout(new Layout(perNode))
                        .withRules(file));
    }

    @Provide
    Arbitrary<List<Call>> calls() {
        return Any.call().ordinary().ranks(2, 5000).maxBytes(1 << 18).about(500);
    }

    @Property(seed = "7", tries = 100)
    void aCallIsListedExactlyIfASubCallOfAFullSegmentDiffers(
            @ForAll("acrossNodes") List<Configuration> sides, @ForAll("callsOfHan") List<Call> calls) {
        Selector first = Selector.of(sides.get(0));
        Selector second = Selector.of(sides.get(1));
        Diff diff = Diff.between(sides.get(0), sides.get(1), Scope.ALL.withCollectives(OF_HAN));
        for (Call call : calls) {
            Selection selection = first.select(call);
            if (selection.algorithm().orElse(null) instanceof HanChoice choice
                    && second.select(call).algorithm().equals(Optional.of(choice))) {
                List<SubCall> subs = choice.subCalls(
                        first.release(), call.placed(sides.get(0).layout()));
                boolean differs = subs.stream()
                        .filter(sub ->
                                sub.extent() != SubCall.Extent.RETRY && sub.extent() != SubCall.Extent.LAST_SEGMENT)
                        .anyMatch(sub -> !Observed.of(first.on(sub.on()), sub.call())
                                .equals(Observed.of(second.on(sub.on()), sub.call())));
                List<Difference.Within> listed = diff.of(call.collective()).stream()
                        .filter(each -> each.region().contains(call))
                        .map(each -> each.within().orElseThrow())
                        .filter(within -> !within.subCall().contains("set-up"))
                        .toList();
                assertThat(differs ? !listed.isEmpty() : listed.stream().allMatch(Difference.Within::some))
                        .as("%s differs: %s, listed: %s", call, differs, listed)
                        .isTrue();
            }
        }
    }

    @Provide
    Arbitrary<List<Configuration>> acrossNodes() {
        return Combinators.combine(
                        Any.ruleFile()
                                .on(Arbitraries.just(Release.of("5.0")))
                                .about(OF_HAN)
                                .list()
                                .ofSize(2),
                        Any.hanFile(Release.of("5.0"), OF_HAN),
                        Arbitraries.of(new Layout(4), new Layout(3), Layout.byNode(4)))
                .as((files, han, layout) -> files.stream()
                        .map(file -> Configuration.of("5.0")
                                .withLayout(layout)
                                .withRules(file)
                                .withHanRules(han))
                        .toList());
    }

    @Provide
    Arbitrary<List<Call>> callsOfHan() {
        return Any.call()
                .of(OF_HAN.toArray(Collective[]::new))
                .ordinary()
                .ranks(4, 64)
                .typeBytes(1, 4, 8)
                .maxBytes(1 << 20)
                .about(300)
                .map(calls -> calls.stream().map(call -> call.withRoot(0)).toList());
    }

    @Test
    void aRuleThatBreaksOnlyHansSetUpIsADifference() {
        Configuration plain = Configuration.of("5.0").withLayout(Layout.parse("aabb"));
        Diff diff = Diff.between(
                plain,
                plain.withRules(RuleText.of("test", "1 0 1 2 1 0 6 0 0")),
                Scope.ALL.withCollectives(List.of(Collective.BCAST)));
        assertThat(diff.differences())
                .singleElement()
                .satisfies(each ->
                        assertThat(each.within().orElseThrow().subCall()).isEqualTo("allgather of han's set-up"));
    }

    @Test
    void saysWhichCollectivesALimitCutShort() {
        Configuration linear = rules("4.1", "1 7 1 2 1 0 1 0 0");
        Diff some = Diff.between(Diff.baseline(linear), linear, Scope.ALL, 3);
        assertThat(some.cutShort()).containsExactly(Collective.BCAST);
        assertThat(some.of(Collective.BCAST)).hasSizeBetween(1, 3);
        assertThat(some.of(Collective.SCAN)).isEmpty();
        assertThat(Diff.between(Diff.baseline(linear), linear).cutShort()).isEmpty();
    }

    @Test
    void theRemedyUndoesWhatHanTakes() {
        Configuration old = Configuration.of("4.1").withLayout(new Layout(64));
        Configuration now = old.withRelease(Release.of("5.0"));
        Scope scope = Scope.ALL.withCollectives(List.of(Collective.ALLREDUCE));
        Map<String, String> remedy = Diff.between(old, now, scope).remedies().get(Collective.ALLREDUCE);
        assertThat(Diff.between(old, now.with(remedy), scope).differences()).isEmpty();
    }

    @Test
    void mergesNeighboursAndKeepsTheirLines() {
        Diff diff = Diff.between(
                rules("4.1", "1\n7 1\n2 1\n0 6 0 0\n"),
                rules("4.1", "1\n7 2\n2 3\n0 6 0 0\n64 3 0 0\n128 3 0 0\n8 2\n0 6 0 0\n64 3 0 0\n"));
        assertThat(diff.differences()).singleElement().satisfies(difference -> {
            assertThat(difference.region()).hasToString("any number of ranks, 64 B and up");
            assertThat(difference.before().source()).hasToString("line 4");
            assertThat(difference.after().source()).hasToString("lines 5-9");
        });
    }

    @Test
    void blocksWhoseRulesCrossTooOftenAreRefusedUnlessTheRanksAreNamed() {
        StringBuilder text = new StringBuilder("1 1 1 2 1500\n");
        for (int i = 0; i < 1500; i++) {
            text.append(i * 64).append(' ').append(2 + i % 2).append(" 0 0\n");
        }
        Configuration totals = rules("4.0", text.toString());
        Configuration blocks = rules("4.1", text.toString());
        Scope allgatherv = Scope.ALL.withCollectives(List.of(Collective.ALLGATHERV));

        assertThatThrownBy(() -> Diff.between(totals, blocks, allgatherv)).hasMessageContaining("2250000 pairs");
        assertThat(Diff.between(totals, blocks, allgatherv.withRanks(List.of(Interval.of(4))))
                        .differences())
                .isNotEmpty();
    }

    @Test
    void speaksPerRankForOneNumberOfRanks() {
        Configuration before = rules("4.1", "1 3 1 2 2 0 3 0 0 8192 2 0 0");
        Configuration after = rules("4.1", "1 3 1 2 2 0 3 0 0 16384 2 0 0");
        assertThat(Diff.between(before, after).differences().get(0).region())
                .hasToString("any number of ranks, 8 KiB to under 16 KiB over all ranks");
        assertThat(Diff.between(before, after, Scope.ALL.withRanks(List.of(Interval.of(64))))
                        .differences()
                        .get(0)
                        .region())
                .hasToString("64 ranks, 128 B to under 256 B per rank");
    }

    @Test
    void findsTheBlocksThat6Shifts() {
        Configuration before = rules("5.0", "1 6 3  4 1 0 1 0 0  16 1 0 4 0 0  64 1 0 6 0 0");
        Diff diff = Diff.between(
                before, before.withRelease(Release.of("6.0")), Scope.ALL.withCollectives(List.of(Collective.BARRIER)));
        assertThat(diff.differences())
                .extracting(difference -> difference.region().toString())
                .containsExactly("4 to 15 ranks", "16 to 63 ranks");
    }

    @Test
    void aRuleThatRepeatsTheDefaultIsNoDifference() {
        assertThat(Diff.between(Configuration.of("4.0"), rules("4.0", "1 4 1 2 1 0 2 0 0"))
                        .differences())
                .isEmpty();
    }

    @Test
    void refusesThresholdsThatCrossTooOften() {
        StringBuilder text = new StringBuilder("1 9 1 2 1500\n");
        for (int rule = 0; rule < 1500; rule++) {
            text.append(rule * 1000 + " " + (1 + rule % 3) + " 0 0\n");
        }
        Configuration before = rules("4.0", text.toString());
        Scope scope = Scope.ALL.withCollectives(List.of(Collective.GATHER));
        assertThatThrownBy(() -> Diff.between(before, before.withRelease(Release.of("4.1")), scope))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("--ranks");
    }

    private static void assertListedIfDifferent(List<Difference> listed, Selector first, Selector second, Call call) {
        String before = Observed.of(first, call);
        String after = Observed.of(second, call);
        List<Difference> holding =
                listed.stream().filter(each -> each.region().contains(call)).toList();
        assertThat(holding).as("%s: %s, then %s", call, before, after).hasSize(before.equals(after) ? 0 : 1);
        for (Difference difference : holding) {
            assertThat(Observed.of(first, difference.before().selection())).isEqualTo(before);
            assertThat(Observed.of(second, difference.after().selection())).isEqualTo(after);
        }
    }

    private static Configuration rules(String version, String text) {
        return Configuration.of(version).withRules(RuleText.of("test", text));
    }
}
