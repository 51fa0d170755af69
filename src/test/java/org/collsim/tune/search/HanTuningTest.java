package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_NONOVERLAPPING;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.REDUCE;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.check.CheckOptions;
import org.collsim.check.search.Checker;
import org.collsim.estimate.Scorer;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.score.Score;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HanTuningTest {
    private static final Configuration V5 = Configuration.of("5.0.11").withLayout(new Layout(4));
    private static final TuneOptions ALL = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));

    @ParameterizedTest
    @ValueSource(strings = {"5.0.11", "6.0"})
    void hanKeepsSmallMessagesAndTunedTakesLargeOnes(String version) {
        Tuning tuning = new MadeUp(Configuration.of(version).withLayout(new Layout(4)))
                .noisy(0.03, 3)
                .add(ALLREDUCE, (choice, ranks, bytes) -> choice == null ? Double.NaN : 10, 16, 32)
                .han(ALLREDUCE, (choice, cell) -> cell.bytes() >= 16384 ? 20 : choice.isSimple() ? 4 : 6)
                .tune(TuneOptions.SAFE.withAssumed(Set.of(Assumption.CONTIGUOUS_TYPES)));
        assertThat(selected(tuning, ALLREDUCE, 24, 16380)).isEqualTo("coll/han simple");
        assertThat(selected(tuning, ALLREDUCE, 24, 16384)).doesNotContain("han");
        assertThat(selected(tuning, ALLREDUCE, 64, 16384)).startsWith("coll/han intra");
        assertThat(tuning.hanText().orElseThrow()).contains("0 han @simple", "16384 tuned");
        assertThat(tuning.heldOutGain().orElseThrow()).isBetween(1.5, 1.7);
    }

    @Test
    void theSegmentSizeIsAParameterAndForBcastNeedsEqualTypes() {
        MadeUp timings = new MadeUp(V5);
        for (Collective collective : List.of(BCAST, REDUCE)) {
            timings.add(collective, (choice, ranks, bytes) -> choice == null ? Double.NaN : 10, 16)
                    .han(collective, (choice, cell) -> choice.segmentBytes() == 16384 && cell.bytes() > 16384 ? 3 : 6);
        }
        assertThat(timings.tune(TuneOptions.SAFE).parameters())
                .containsEntry("coll_han_reduce_segsize", "16384")
                .doesNotContainKey("coll_han_bcast_segsize");
        Tuning all = timings.tune(ALL);
        assertThat(all.parameters()).containsEntry("coll_han_bcast_segsize", "16384");
        assertThat(all.hanText()).isEmpty();
        assertThat(all.score().slowDown()).isEqualTo(1);
    }

    @Test
    void allreduceIsNotHandedOnWhereThatCrashes() {
        Tuning tuning = new MadeUp(Configuration.of("4.1.6")
                        .with("coll_han_priority", "100")
                        .withLayout(new Layout(4)))
                .add(ALLREDUCE, (choice, ranks, bytes) -> choice == null ? 20 : 10, 16)
                .add(BCAST, (choice, ranks, bytes) -> choice != null ? 10 : bytes < 1024 ? 5 : 20, 16)
                .tune(TuneOptions.SAFE);
        assertThat(selected(tuning, ALLREDUCE, 16, 64)).startsWith("coll/han");
        assertThat(selected(tuning, BCAST, 16, 1024)).doesNotContain("han");
        assertThat(Checker.check(tuning.configuration().withLayout(Layout.UNKNOWN))
                        .passes(true))
                .isTrue();
        assertThat(tuning.notes()).anyMatch(note -> note.contains("crashes this release"));
    }

    /** Linear wins within a node on 2 and 4 ranks; on 8 ranks han's bcast across nodes has 2 ranks too. */
    @Test
    void aRuleReachesHansSubCallsOnlyWhereTheyWereTimed() {
        MadeUp timings = new MadeUp(V5)
                .add(
                        BCAST,
                        (choice, ranks, bytes) ->
                                choice == null ? Double.NaN : choice.algorithm().id() == 1 ? 5 : 10,
                        2,
                        4);
        Tuning alone = timings.tune(ALL);
        Tuning beside = timings.add(BCAST, (choice, ranks, bytes) -> choice == null ? 3 : 10, 8)
                .tune(ALL);
        String untuned = Selector.of(V5).select(Call.ofBytes(BCAST, 2, 64)).describe(V5.release());

        assertThat(selected(alone, BCAST, 2, 64)).isEqualTo("basic_linear").isNotEqualTo(untuned);
        assertThat(selected(beside, BCAST, 2, 64)).isEqualTo(untuned);
        assertThat(selected(beside, BCAST, 4, 64)).isEqualTo("basic_linear");
        assertThat(Scorer.doubts(alone.configuration(), timings.measurements(), Score.DefaultCost.PICKED))
                .anyMatch(doubt -> doubt.contains("change its sub-calls"));
        assertThat(Scorer.doubts(beside.configuration(), timings.measurements(), Score.DefaultCost.PICKED))
                .isEmpty();
    }

    @Test
    void anAlgorithmThatWouldCallHanIsNotTakenAsTimed() {
        Tuning tuning = new MadeUp(V5)
                .add(
                        ALLREDUCE,
                        (choice, ranks, bytes) ->
                                choice == null ? 5 : choice.algorithm() == ALLREDUCE_NONOVERLAPPING ? 1 : 10,
                        16)
                .tune(ALL);
        assertThat(selected(tuning, ALLREDUCE, 16, 64)).startsWith("coll/han");
    }

    @Test
    void promisesNothingWhenOnlyLuckTellsHanFromTuned() {
        for (int seed = 0; seed < 6; seed++) {
            MadeUp timings = new MadeUp(V5).noisy(0.03, 1 + seed % 3).lucky(0.1, seed);
            for (Collective collective : List.of(ALLREDUCE, BCAST, REDUCE)) {
                timings.add(collective, (choice, ranks, bytes) -> 2 + bytes / 1e3, 4, 8, 16, 32, 64)
                        .han(collective, (choice, cell) -> 2 + cell.bytes() / 1e3);
            }
            assertThat(timings.tune(ALL).heldOutGain().orElseThrow()).isBetween(1.0, 1.03);
        }
    }

    @ParameterizedTest
    @CsvSource({"4.1.6, 0", "4.1.2, 1", "5.0.2, 2", "5.0.11, 0", "5.0.11, 1", "5.0.11, 5"})
    void noLegalCallFailsThroughTheFilesOnAnyLayout(String version, int turn) {
        Configuration untuned =
                Configuration.of(version).with("coll_han_priority", "100").withLayout(new Layout(2));
        Tuning tuning = Tuner.tune(untuned, MadeUp.rotatingAcrossNodes(untuned, turn), TuneOptions.SAFE);
        assertThat(tuning.hanText()).isPresent();
        assertThat(tuning.score().gain()).isGreaterThan(1.3);
        Selector with = Selector.of(tuning.configuration());
        Selector without = Selector.of(untuned);
        for (String letters : List.of("aabb", "ababab", "aabbc", "aaabbbccc", "abbbcc")) {
            for (Collective collective : tuning.parts().keySet()) {
                for (int count : new int[] {1, 45, 6000}) {
                    assertThat(SafetyTest.legalCalls(collective, letters.length(), count))
                            .map(call -> call.withLayout(Layout.parse(letters)))
                            .allMatch(call -> SafetyTest.works(with, call) || !SafetyTest.works(without, call));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"4.1.6, 2", "5.0.2, 0", "5.0.11, 1", "5.0.11, 3", "6.0, 4"})
    void checkFindsNothingNewUnderTheSameAssumptions(String version, int turn) {
        Configuration untuned =
                Configuration.of(version).with("coll_han_priority", "100").withLayout(new Layout(3));
        Tuning tuning = Tuner.tune(untuned, MadeUp.rotatingAcrossNodes(untuned, turn), ALL);
        assertThat(tuning.rules()).isGreaterThan(20);
        CheckOptions same =
                CheckOptions.EVERYTHING.assuming(Assumption.values()).against(untuned.withLayout(Layout.UNKNOWN));
        assertThat(Checker.check(tuning.configuration().withLayout(Layout.UNKNOWN), same)
                        .passes(true))
                .isTrue();
    }

    private static String selected(Tuning tuning, Collective collective, int ranks, long bytes) {
        Configuration configuration = tuning.configuration();
        return Selector.of(configuration)
                .select(Call.ofBytes(collective, ranks, bytes))
                .describe(configuration.release());
    }
}
