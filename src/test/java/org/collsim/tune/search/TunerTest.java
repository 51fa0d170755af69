package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_PAIRWISE;
import static org.collsim.catalogue.TunedAlgorithm.BARRIER_DOUBLE_RING;
import static org.collsim.catalogue.TunedAlgorithm.BARRIER_TWO_PROC;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_CHAIN;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_PIPELINE;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.estimate.Scorer;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.score.ScoreChange;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Measurements;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunerTest {
    private static final Configuration V4 = Configuration.of("4.1.6");
    private static final TuneOptions ALL = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));
    private static final Choice CHAIN = new Choice(BCAST_CHAIN, 2, 0, 0);
    private static final MadeUp.Time CHAIN_WINS = (choice, ranks, bytes) -> CHAIN.equals(choice) ? 5 : 10;

    @ParameterizedTest
    @ValueSource(strings = {"3.1.4", "4.1.6", "6.0"})
    void writesThresholdsInLookupUnits(String version) {
        Configuration configuration = Configuration.of(version);
        Tuning tuning = new MadeUp(configuration)
                .add(
                        ALLTOALL,
                        (choice, ranks, bytes) ->
                                is(choice, bytes < 512 ? ALLTOALL_PAIRWISE : ALLTOALL_MODIFIED_BRUCK) ? 1 : 3,
                        16,
                        32)
                .tune(TuneOptions.SAFE.withAssumed(Set.of(Assumption.VALID_TYPES, Assumption.CONTIGUOUS_TYPES)));
        for (int ranks : new int[] {16, 32}) {
            assertThat(selected(tuning, ALLTOALL, ranks, 256).choice().algorithm())
                    .isEqualTo(ALLTOALL_PAIRWISE);
            assertThat(selected(tuning, ALLTOALL, ranks, 512).choice().algorithm())
                    .isEqualTo(ALLTOALL_MODIFIED_BRUCK);
        }
        assertThat(tuning.score().slowDown()).isEqualTo(1);
    }

    @Test
    void writesTheFanoutAndSegmentSizeThatWereTimed() {
        Choice segmented = new Choice(BCAST_CHAIN, 2, 8192, 0);
        Tuning tuning = new MadeUp(V4)
                .add(BCAST, (choice, ranks, bytes) -> segmented.equals(choice) ? 1 : 2, 8)
                .tune(ALL);
        assertThat(selected(tuning, BCAST, 8, 1 << 20).choice()).isEqualTo(segmented);
    }

    @Test
    void keepsTwoProcToTwoRanks() {
        Tuning tuning = new MadeUp(V4)
                .add(
                        BARRIER,
                        (choice, ranks, bytes) ->
                                is(choice, BARRIER_TWO_PROC) ? 1 : is(choice, BARRIER_DOUBLE_RING) ? 2 : 4,
                        2,
                        4)
                .tune(ALL);
        assertThat(selected(tuning, BARRIER, 2, 0).choice().algorithm()).isEqualTo(BARRIER_TWO_PROC);
        assertThat(selected(tuning, BARRIER, 3, 0).origin()).isInstanceOf(Origin.Fixed.class);
        assertThat(selected(tuning, BARRIER, 4, 0).choice().algorithm()).isEqualTo(BARRIER_DOUBLE_RING);
    }

    @Test
    void leavesUnmeasuredRanksAndSizesToTheDefault() {
        Tuning tuning = new MadeUp(V4).upTo(4096).add(BCAST, CHAIN_WINS, 8, 256).tune(ALL);
        assertThat(List.of(8, 15, 256, 511))
                .allMatch(ranks -> selected(tuning, BCAST, ranks, 4096).choice().equals(CHAIN));
        assertThat(List.of(7, 16, 255, 512))
                .allMatch(ranks -> selected(tuning, BCAST, ranks, 4096).origin() instanceof Origin.Fixed);
        assertThat(selected(tuning, BCAST, 8, 8192).origin()).isInstanceOf(Origin.Fixed.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void findsAGainUnderNoiseWithoutFollowingTheNoise(int repetitions) {
        Tuning tuning = new MadeUp(V4)
                .noisy(0.05, repetitions)
                .add(BCAST, CHAIN_WINS, 4, 8, 16, 32)
                .add(ALLTOALL, (choice, ranks, bytes) -> 10, 4, 8, 16, 32)
                .tune(ALL);
        assertThat(tuning.parts().get(BCAST).rules()).isEqualTo(3);
        assertThat(tuning.parts().get(BCAST).heldOutGain().orElseThrow()).isBetween(repetitions == 1 ? 1.5 : 1.8, 2.0);
        assertThat(tuning.parts().get(ALLTOALL).rules()).isLessThan(6);
    }

    @Test
    void theDefaultCostsWhatItsPickCostsWhateverTheRowsOfAlgorithmZeroSay() {
        for (double rows : new double[] {1, 100, Double.NaN}) {
            Tuning tuning = new MadeUp(V4)
                    .add(
                            BCAST,
                            (choice, ranks, bytes) -> choice == null ? rows : CHAIN_WINS.micros(choice, ranks, bytes),
                            8)
                    .tune(ALL);
            assertThat(tuning.score().gain()).isCloseTo(2, within(1e-9));
        }
    }

    @Test
    void replacesNothingWhoseCostIsUnknown() {
        Choice other = new Choice(BCAST_CHAIN, 4, 0, 0);
        Tuning tuning = new MadeUp(V4)
                .add(
                        BCAST,
                        (choice, ranks, bytes) -> CHAIN.equals(choice) ? 1 : other.equals(choice) ? 9 : Double.NaN,
                        8)
                .tune(ALL);
        assertThat(tuning.rules()).isZero();
        assertThat(tuning.notes()).singleElement().asString().contains("nor was the default");
    }

    @Test
    void saysWhatAnAssumptionWouldGain() {
        MadeUp timings = new MadeUp(V4)
                .add(ALLREDUCE, (choice, ranks, bytes) -> is(choice, ALLREDUCE_RING) && bytes >= 256 ? 1 : 4, 64);
        Tuning safe = timings.tune(TuneOptions.SAFE.withAssumed(Set.of(Assumption.CONTIGUOUS_TYPES)));
        double unlocked = timings.tune(ALL).score().gain() / safe.score().gain();
        assertThat(unlocked).isGreaterThan(2);
        assertThat(safe.unlocked().get(Assumption.COMMUTATIVE).gain()).isCloseTo(unlocked, within(0.1));
        assertThat(safe.unlocked().get(Assumption.SAME_ARGUMENTS).byCollective())
                .isEmpty();
    }

    @Test
    void takesFromHanOnlyTheCollectivesInWhichItIsNowhereFaster() {
        Configuration v5 = Configuration.of("5.0.11").withLayout(new Layout(4));
        Tuning tuning = new MadeUp(v5)
                .add(BCAST, (choice, ranks, bytes) -> choice == null ? 8 : CHAIN_WINS.micros(choice, ranks, bytes), 16)
                .add(ALLREDUCE, (choice, ranks, bytes) -> choice != null ? 5 : bytes < 1 << 19 ? 10 : 4, 16)
                .tune(ALL);
        assertThat(selected(tuning, BCAST, 16, 64).choice()).isEqualTo(CHAIN);
        assertThat(Selector.of(tuning.configuration()).select(Call.ofBytes(ALLREDUCE, 16, 1 << 20)))
                .isInstanceOf(Selection.OtherComponent.class);
        assertThat(tuning.parameters()).doesNotContainKey("coll");
        assertThat(tuning.notes()).anyMatch(note -> note.startsWith("han keeps allreduce"));
    }

    @Test
    void switchesHanOffWhenItLosesEverywhere() {
        MadeUp timings = new MadeUp(Configuration.of("5.0.11").withLayout(new Layout(4)));
        for (Collective collective : Collective.values()) {
            timings.add(collective, (choice, ranks, bytes) -> choice == null ? 9 : 3, 16);
        }
        assertThat(timings.tune(ALL).parameters()).containsEntry("coll", "^han").hasSize(2);
    }

    @Test
    void interpolatesWhereTheWinnerChanges() {
        MadeUp timings = new MadeUp(V4)
                .add(
                        BCAST,
                        (choice, ranks, bytes) -> CHAIN.equals(choice) ? ranks : is(choice, BCAST_PIPELINE) ? 12 : 99,
                        8,
                        32);
        assertThat(selected(timings.tune(TuneOptions.SAFE), BCAST, 16, 64).choice())
                .isEqualTo(CHAIN);
        Tuning tuning = timings.tune(TuneOptions.SAFE.withRanks(List.of(9, 16)));
        assertThat(selected(tuning, BCAST, 9, 64).choice()).isEqualTo(CHAIN);
        assertThat(selected(tuning, BCAST, 16, 64).choice().algorithm()).isEqualTo(BCAST_PIPELINE);
    }

    @Test
    void extrapolatesWithTheModelAndNotWithTheLastBlock() {
        Configuration spread = V4.withLayout(new Layout(2));
        Predictor truth = Predictor.of(MachineFile.find("ethernet"), spread);
        Measurements small = MadeUp.simulated(truth, ALLREDUCE, 2, 4, 8);
        Measurements large = MadeUp.simulated(truth, ALLREDUCE, 48);
        Score score = Scorer.score(
                Tuner.tune(spread, small, ALL.withRanks(List.of(48))).configuration(), large);
        assertThat(score.untunedSlowDown()).isGreaterThan(1.15);
        assertThat(score.slowDown()).isLessThan(1.08);
    }

    @Test
    void doesNotGuessAtANetworkThatWasNeverTimed() {
        Tuning tuning = new MadeUp(V4.withLayout(new Layout(8)))
                .add(BCAST, CHAIN_WINS, 4, 8)
                .tune(ALL.withRanks(List.of(64)));
        assertThat(selected(tuning, BCAST, 64, 64).origin()).isInstanceOf(Origin.Fixed.class);
        assertThat(tuning.notes()).singleElement().asString().contains("64 ranks may span nodes");
    }

    @Test
    void labelsAFileFromSimulationAlone() {
        Tuning tuning = Tuner.tune(
                V4, Measurements.NONE, ALL.withMachine(MachineFile.standard()).withRanks(List.of(6)));
        assertThat(tuning.text()).contains("FROM SIMULATION ALONE", "illustrative");
        assertThat(tuning.score().gain()).isGreaterThan(1);
        assertThat(tuning.heldOutGain()).isEmpty();
    }

    @Test
    void keepsToALimitOnRules() {
        Measurements timings = MadeUp.rotating(V4, 1);
        assertThat(Tuner.tune(V4, timings, ALL).rules()).isGreaterThan(60);
        assertThat(Tuner.tune(V4, timings, ALL.withMaxRules(40)).rules()).isBetween(1, 40);
        assertThat(Tuner.tune(V4, timings, ALL.withMaxRules(0)).rules()).isZero();
    }

    @Test
    void refusesParametersThatWouldDefeatTheFile() {
        MadeUp forced = new MadeUp(V4.with("coll_tuned_bcast_algorithm", "6")).add(BCAST, CHAIN_WINS, 8);
        assertThatThrownBy(() -> forced.tune(ALL)).hasMessageContaining("coll_tuned_bcast_algorithm forces");
    }

    @Test
    void promisesNothingFromASingleLaunch() {
        assertThat(new MadeUp(V4).add(BCAST, CHAIN_WINS, 8).tune(ALL).heldOutGain())
                .hasValue(1);
    }

    @Test
    void reachesOtherRankCountsOnlyIfWhatRunsThereWasTimed() {
        for (double bruck : new double[] {Double.NaN, 2}) {
            Tuning tuning = new MadeUp(V4)
                    .add(
                            Collective.ALLGATHER,
                            (choice, ranks, bytes) -> is(choice, TunedAlgorithm.ALLGATHER_BRUCK)
                                    ? bruck
                                    : is(choice, TunedAlgorithm.ALLGATHER_RECURSIVE_DOUBLING) ? 1 : 3,
                            32)
                    .tune(ALL);
            assertThat(selected(tuning, Collective.ALLGATHER, 32, 1 << 18).origin())
                    .isNotInstanceOf(Origin.Fixed.class);
            assertThat(selected(tuning, Collective.ALLGATHER, 48, 1 << 18).origin() instanceof Origin.Fixed)
                    .isEqualTo(Double.isNaN(bruck));
        }
    }

    @Test
    void doesNotTakeTunedsTimesForHans() {
        Configuration v5 = Configuration.of("5.0.11").withLayout(new Layout(4));
        MadeUp sameAsTuned = new MadeUp(v5).add(BCAST, CHAIN_WINS, 16);
        assertThat(Scorer.score(v5, sameAsTuned.measurements()).cells())
                .allMatch(cell -> cell.status() == CellScore.Status.UNKNOWN);
        assertThat(sameAsTuned.tune(ALL).parameters()).hasSize(1);

        MadeUp han = new MadeUp(v5).add(BCAST, (choice, ranks, bytes) -> choice == null ? 7 : 10, 16);
        assertThat(Scorer.score(v5, han.measurements()).cells()).allMatch(cell -> cell.micros() == 7);
        // On one node these rows match another algorithm than the release picks, so another release made them.
        han.add(BCAST, (choice, ranks, bytes) -> choice == null || CHAIN.equals(choice) ? 5 : 10, 4);
        assertThat(Scorer.score(v5, han.measurements()).count(CellScore.Status.UNKNOWN))
                .isEqualTo(19);
    }

    /** The chain starts faster and is ten times slower for each byte; the pipeline jumps at an eager limit. */
    @Test
    void noRuleIsFarSlowerBetweenSizesThatWereTimedFarApart() {
        MadeUp.Time truth = (choice, ranks, bytes) -> CHAIN.equals(choice)
                ? 1 + bytes / 10.0
                : is(choice, BCAST_PIPELINE) ? (bytes < 512 ? 1 : 900) + bytes / 200.0 : 4 + bytes / 100.0;
        for (Set<Long> sizes : List.of(Set.of(4L, 256L, 16384L, 1L << 20), Set.of(4L, 1L << 20))) {
            Measurements all = new MadeUp(V4).add(BCAST, truth, 16).measurements();
            Measurements thin = new Measurements(
                    all.cells().stream()
                            .filter(cell -> sizes.contains(cell.bytes()))
                            .toList(),
                    List.of(),
                    1,
                    List.of());
            Tuning tuning = Tuner.tune(V4, thin, ALL);
            assertThat(tuning.score().gain()).isGreaterThan(1.5);
            assertThat(ScoreChange.between(Scorer.score(V4, all), Scorer.score(tuning.configuration(), all))
                            .slower(8))
                    .isEmpty();
        }
    }

    @Test
    void saysWhyASlowCollectiveGetsNoRules() {
        Tuning tuning = new MadeUp(V4)
                .add(ALLREDUCE, (choice, ranks, bytes) -> is(choice, ALLREDUCE_RING) && bytes > 4096 ? 1 : 4, 64)
                .add(BCAST, (choice, ranks, bytes) -> CHAIN.equals(choice) ? (bytes < 64 ? 5 : 40) : 10, 8)
                .tune(TuneOptions.SAFE.withPrice(50));
        assertThat(tuning.notes())
                .anyMatch(note -> note.startsWith("no rules for allreduce") && note.contains("break legal calls"))
                .anyMatch(note ->
                        note.startsWith("no rules for bcast, though it takes 1.16") && note.contains("--price"));
    }

    private static boolean is(Choice choice, TunedAlgorithm algorithm) {
        return choice != null && choice.algorithm() == algorithm;
    }

    private static Selection.Tuned selected(Tuning tuning, Collective collective, int ranks, long bytes) {
        return (Selection.Tuned) Selector.of(tuning.configuration()).select(Call.ofBytes(collective, ranks, bytes));
    }
}
