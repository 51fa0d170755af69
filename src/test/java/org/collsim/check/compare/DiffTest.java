package org.collsim.check.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.collsim.check.map.RandomRules;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selector;
import org.junit.jupiter.api.Test;

class DiffTest {
    @Property(seed = "5", shrinking = ShrinkingMode.OFF)
    void regionsEqualBruteForce(@ForAll long seed) {
        RandomRules random = new RandomRules(seed);
        List<Collective> collectives = random.collectives(3);
        Configuration before = configuration(random, collectives);
        Configuration after = configuration(random, collectives);
        Diff diff = Diff.between(before, after, Scope.ALL.withCollectives(collectives));
        Selector first = Selector.of(before);
        Selector second = Selector.of(after);
        for (Collective collective : collectives) {
            List<Difference> differences = diff.of(collective);
            for (int i = 0; i < 400; i++) {
                assertListedIfDifferent(differences, first, second, random.call(collective, i % 4 == 0 ? 5000 : 40));
            }
            for (Difference difference : differences) {
                Call smallest = difference.region().smallestCall().orElseThrow();
                assertThat(Observed.of(first, smallest)).isNotEqualTo(Observed.of(second, smallest));
                assertListedIfDifferent(differences, first, second, smallest);
            }
        }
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

    private static Configuration configuration(RandomRules random, List<Collective> collectives) {
        Release release = random.release();
        return Configuration.of(release)
                .withLayout(new Layout(random.flip() ? 0 : 6))
                .withRules(random.file(release, collectives.subList(0, 2)));
    }

    private static Configuration rules(String version, String text) {
        return Configuration.of(version).withRules(RuleText.of("test", text));
    }
}
