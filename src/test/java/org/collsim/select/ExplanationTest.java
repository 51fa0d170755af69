package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the catalogue alone says of a call, and where it admits that it cannot tell. */
class ExplanationTest {
    private static final Configuration PLAIN = Configuration.of("4.1.6");

    @Test
    void selectedAndExecutedAreToldApart() {
        Explanation bcast = explain(rules("1 7 1 2 1 0 8 0 0"), Call.of(BCAST, 128, 1, 4));

        assertThat(bcast.selected().map(Choice::algorithm)).contains(TunedAlgorithm.BCAST_SCATTER_ALLGATHER);
        assertThat(bcast.executed().map(Choice::algorithm)).contains(TunedAlgorithm.BCAST_BASIC_LINEAR);
        assertThat(bcast.tree().ranksAgree()).isTrue();
    }

    @Test
    void theRootStandsForRanksThatDisagree() {
        Call call = Call.of(BCAST, 4, 100, 1).withRoot(2).withArguments(2, Arguments.of(1, 100));

        Explanation bcast = explain(rules("1 7 1 2 1 0 8 0 0"), call);

        assertThat(bcast.executed().map(Choice::algorithm)).contains(TunedAlgorithm.BCAST_BASIC_LINEAR);
        assertThat(bcast.tree().ranksAgree()).isFalse();
        assertThat(bcast.outcomes()).contains(Outcome.OK, Outcome.HANG);
        assertThat(bcast.holdsFor()).isEmpty();
    }

    @Test
    void aRangeIsGivenOnlyForCallsOfOneCount() {
        Call even = Call.of(ALLGATHERV, 4, 10, 4);

        assertThat(explain(PLAIN, even).holdsFor().orElseThrow().contains(even)).isTrue();
        assertThat(explain(PLAIN, even.withCounts(List.of(5, 15))).holdsFor()).isEmpty();
        assertThat(explain(
                                PLAIN,
                                Call.of(ALLGATHER, 4, 10, 4)
                                        .withCommon(Arguments.of(10, 4).withRecv(5, 8)))
                        .holdsFor())
                .isEmpty();
    }

    @Test
    void argumentsThatMpiIgnoresLeaveTheOutcomeCertain() {
        Arguments ten = Arguments.of(10, 4);
        Configuration linear = rules("2 9 1 2 1 0 1 0 0 15 1 2 1 0 1 0 0");
        Call gather = Call.of(GATHER, 4, 10, 4);
        Call scatter = Call.of(SCATTER, 4, 10, 4);

        for (Call certain : List.of(
                gather.withArguments(1, ten.withRecv(0, 1)),
                scatter.withArguments(1, ten.withSend(0, 1)),
                gather.inPlace(),
                scatter.inPlace())) {
            assertThat(explain(linear, certain).outcomes()).as("%s", certain).containsExactly(Outcome.OK);
        }
        assertThat(explain(linear, gather.withArguments(1, ten.withSend(5, 8))).outcomes())
                .containsExactly(Outcome.OK);
        for (Call open : List.of(
                gather.withArguments(1, ten.withSend(6, 8)),
                scatter.withArguments(1, ten.withRecv(4, 8)),
                gather.withCommon(ten.withRecv(5, 4)))) {
            assertThat(explain(linear, open).tree().settled()).as("%s", open).isFalse();
        }
    }

    @Test
    void aKnownHazardJoinsWhatRanksThatDifferMayDo() {
        Call call = Call.of(ALLGATHER, 3, 10, 4).withArguments(1, Arguments.of(6, 8));

        assertThat(explain(rules("1 0 1 2 1 0 6 0 0"), call).outcomes())
                .contains(Outcome.MPI_ERR_UNSUPPORTED_OPERATION, Outcome.HANG);
        assertThat(explain(rules("1 0 1 2 1 0 77 0 0"), call).outcomes()).containsExactly(Outcome.MPI_ERR_ARG);
    }

    @Test
    void anErrorInALaterNestedCallComesBeforeAWrongResult() {
        Call call = Call.of(ALLREDUCE, 5, 100, 16).withCommutative(false);
        String nonoverlappingByBinomial = "2 1 2 1 0 2 0 0  11 1 2 1 0 5 0 0 ";

        assertThat(explain(rules("2 " + nonoverlappingByBinomial), call).outcomes())
                .containsExactly(Outcome.WRONG);
        assertThat(explain(rules("3 " + nonoverlappingByBinomial + "7 1 2 1 0 77 0 0"), call)
                        .outcomes())
                .containsExactly(Outcome.MPI_ERR_ARG);
    }

    @Test
    void allgathervDropsAnErrorOfItsBcastButNotAHang() {
        Call call = Call.of(ALLGATHERV, 4, 10, 4);
        String byBcast = "2  1 1 2 1 0 1 0 0  7 1 2 1 0 ";

        assertThat(explain(rules(byBcast + "77 0 0"), call).outcomes()).containsExactly(Outcome.WRONG);
        assertThat(explain(rules(byBcast + "7 0 0").with("coll_tuned_bcast_algorithm_knomial_radix", "1"), call)
                        .outcomes())
                .containsExactly(Outcome.HANG);
    }

    @Test
    void basicsReduceScatterBlockRunsTunedsReduce() {
        Configuration old = Configuration.of("3.1").withRules(RuleText.of("f", "1 11 1 2 1 0 1 0 0"));
        Call call = Call.of(REDUCE_SCATTER_BLOCK, 4, 10, 4);

        assertThat(explain(old, call).tree().nested().get(0).root().selected().map(Choice::algorithm))
                .contains(TunedAlgorithm.REDUCE_LINEAR);
        assertThat(explain(PLAIN.with("coll", "^tuned"), call).tree().nested())
                .extracting(inner -> inner.call().collective().toString())
                .containsExactly("reduce", "scatter");
    }

    @Test
    void aNestedCallThatAdaptServesLeavesTheOutcomeUnknown() {
        Configuration spread = Configuration.of("5.0")
                .with("coll_adapt_priority", "100")
                .withRules(RuleText.of("f", "1 1 1 2 1 0 1 0 0"))
                .withLayout(new Layout(4));

        Explanation allgatherv = explain(spread, Call.of(ALLGATHERV, 8, 10, 4));

        assertThat(allgatherv.selected()).isPresent();
        assertThat(allgatherv.outcomes()).containsExactly(Outcome.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({
        "5.0, 0, 4, true",
        "5.0, 0, 9, true",
        "5.0, 0, 25, true",
        "5.0, 0, 7, false",
        "5.0, 8, 4, false",
        "4.1, 0, 4, false"
    })
    void theAssumptionOfOneNodeMattersWhereHanWouldTakeOver(String release, int ppn, int ranks, boolean matters) {
        Configuration configuration = Configuration.of(release).withLayout(ppn == 0 ? Layout.UNKNOWN : new Layout(ppn));

        assertThat(explain(configuration, Call.of(BCAST, ranks, 1, 4)).differsAcrossNodes())
                .isEqualTo(matters);
    }

    @ParameterizedTest
    @CsvSource({
        "coll, ^tuned, BCAST, the coll list leaves tuned out",
        "coll_tuned_priority, -1, BCAST, tuned's priority is negative",
        "coll_tuned_priority, 5, BCAST, 'its priority is 10, and tuned''s 5'",
        "coll_tuned_priority, 30, SCAN, tuned does not offer scan here"
    })
    void anotherComponentComesWithItsReason(String name, String value, Collective collective, String why) {
        Selection selection = Selector.of(PLAIN.with(name, value)).select(Call.of(collective, 4, 1, 4));

        assertThat(((Selection.OtherComponent) selection).reason()).isEqualTo(why);
    }

    @Test
    void aListThatStopsMpiInitIsKnownWithoutACall() {
        assertThat(Selector.of(PLAIN.with("coll", "tuned,^han")).startupFailure())
                .isPresent();
        assertThat(Selector.of(PLAIN).startupFailure()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "TYPE_BYTES, 16, 16, '3 ranks and up, type size 16 B'",
        "TYPE_BYTES, 16, 2147483647, '3 ranks and up, type size 16 B and up'",
        "BLOCK_BYTES, 0, 1023, '3 ranks and up, under 1 KiB'",
        "BLOCK_BYTES, 0, 1024, '3 ranks and up, 0 B to 1 KiB'"
    })
    void aRegionIsPutInWords(Measure measure, long min, long max, String words) {
        assertThat(Region.all(BCAST).narrow(Measure.RANKS, Interval.from(3)).narrow(measure, new Interval(min, max)))
                .hasToString(words);
    }

    @Test
    void equalRegionsShareAKeyAndOthersDoNot() {
        Condition byFour = new Condition.MultipleOf(4, true);
        Region region = Region.all(BCAST).narrow(byFour);
        Region rest = Region.all(BCAST).narrow(byFour.negate());

        assertThat(region).hasSameHashCodeAs(Region.all(BCAST).narrow(byFour)).doesNotHaveSameHashCodeAs(rest);
        assertThat(region.toString()).contains("ranks a multiple of 4");
        assertThat(rest.toString()).contains("ranks not a multiple of 4");
    }

    private static Configuration rules(String text) {
        return PLAIN.withRules(RuleText.of("f", text + "\n"));
    }

    private static Explanation explain(Configuration configuration, Call call) {
        return Explanation.of(Selector.of(configuration), call);
    }
}
