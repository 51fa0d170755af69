package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleText;
import org.collsim.select.FailingRegions.Failing;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HanRegionsTest {
    private static final List<Layout> LAYOUTS = List.of(
            new Layout(1),
            new Layout(2),
            new Layout(4),
            Layout.byNode(5),
            Layout.parse("aabbc"),
            Layout.parse("abcabcabc"));

    @ParameterizedTest
    @CsvSource({
        "5.0.11, 1 6 1 2 1 0 5 0 0, ",
        "5.0.11, 1 0 1 2 1 0 6 0 0, ",
        "5.0.11, 1 2 3 2 1 0 0 0 0 3 1 0 99 0 0 4 1 0 0 0 0, ",
        "5.0.11, 1 2 1 2 3 0 0 0 0 12 99 0 0 13 0 0 0, coll_han_use_simple_allreduce",
        "5.0.11, 1 11 3 2 1 0 0 0 0 3 2 0 0 0 0 65536 99 0 0 4 1 0 0 0 0, ",
        "5.0.11, 1 11 1 2 3 0 0 0 0 100 99 0 0 2000 0 0 0, ",
        "5.0.11, 1 11 1 2 2 0 0 0 0 100 99 0 0, coll_han_use_simple_reduce",
        "5.0.11, 1 7 1 2 3 0 0 0 0 64 99 0 0 2000 0 0 0, ",
        "5.0.11, 1 9 2 2 1 0 0 0 0 3 2 0 0 0 0 4000 99 0 0, ",
        "4.1.6, 1 7 1 2 2 0 0 0 0 70000 99 0 0, coll_han_allreduce_dynamic_global_communicator_module",
        "4.1.2, 1 6 1 2 1 0 0 0 0, "
    })
    void regionsAgreeWithSingleCalls(String release, String rules, String switchedOn) {
        Configuration tuned =
                Configuration.of(release).with("coll_han_priority", "40").withRules(RuleText.of("rules", rules));
        int failures = 0;
        for (Layout layout : LAYOUTS) {
            Selector selector =
                    Selector.of((switchedOn == null ? tuned : tuned.with(switchedOn, "1")).withLayout(layout));
            FailingRegions regions = new FailingRegions(selector);
            for (Collective collective : Collective.values()) {
                List<Failing> failing = regions.in(Region.all(collective));
                for (int ranks = layout.listedRanks().orElse(2);
                        ranks <= layout.listedRanks().orElse(17);
                        ranks++) {
                    for (int count : collective == Collective.BARRIER
                            ? List.of(0)
                            : List.of(1, 3, 30, 400, 16384, 16500, 32768)) {
                        Call call = Call.of(collective, ranks, count, count == 0 ? 0 : 4);
                        boolean fails = CallTree.of(selector, call).failure().isPresent();
                        List<Failing> around = failing.stream()
                                .filter(each -> each.region().contains(call))
                                .toList();
                        assertThat(fails ? !around.isEmpty() : around.stream().allMatch(Failing::some))
                                .as(
                                        "%s of %d ints on %d ranks, %s: fails %s, in %s",
                                        collective, count, ranks, layout, fails, around)
                                .isTrue();
                        failures += fails ? 1 : 0;
                    }
                }
            }
        }
        assertThat(failures).isPositive();
    }
}
