package org.collsim.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.timings.Conditions;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;
import org.junit.jupiter.api.Test;

/** Two bcasts whose true ratio is known, seen through noise. */
class TimeModelTest {
    private static final Configuration V4 = Configuration.of("4.1.6");
    private static final TimedChoice ONE = new TimedChoice(Choice.of(TunedAlgorithm.BCAST_BASIC_LINEAR));
    private static final TimedChoice OTHER = new TimedChoice(Choice.of(TunedAlgorithm.BCAST_BINOMIAL));

    private static TimedCell cell(int ranks, long bytes) {
        return new TimedCell(Collective.BCAST, ranks, bytes, 0, Conditions.UNKNOWN, Metric.SLOWEST, new TreeMap<>());
    }

    /** The first algorithm's true log ratio to the second. */
    private static double truth(int ranks, long bytes) {
        return 0.1 * Math.log(ranks) + 0.04 * Math.log((double) bytes) - 0.5;
    }

    private static TimeModel model(double noise, int runs, int... rankCounts) {
        return new TimeModel(V4, cells(noise, runs, rankCounts));
    }

    private static List<TimedCell> cells(double noise, int runs, int... rankCounts) {
        Random random = new Random(1);
        List<TimedCell> cells = new ArrayList<>();
        for (int ranks : rankCounts) {
            for (long bytes = 4; bytes <= 1 << 20; bytes *= 2) {
                SortedMap<TimedChoice, Times> times = new TreeMap<>();
                double logRatio = truth(ranks, bytes);
                times.put(
                        ONE,
                        Times.of(DoubleStream.generate(() -> Math.exp(logRatio + noise * random.nextGaussian()))
                                .limit(runs)
                                .toArray()));
                times.put(
                        OTHER,
                        Times.of(DoubleStream.generate(() -> Math.exp(noise * random.nextGaussian()))
                                .limit(runs)
                                .toArray()));
                cells.add(cell(ranks, bytes).withTimes(times));
            }
        }
        return cells;
    }

    private static Optional<TimedCell> nearest(TimeModel model, int ranks, long bytes) {
        return model.nearest(cell(ranks, bytes).call(), (_, _) -> true);
    }

    @Test
    void isCloserToTheTruthThanTheTimingsAndKnowsItsError() {
        TimeModel model = model(0.1, 1, 4, 8, 16, 32, 64);
        double squares = 0;
        for (long bytes = 4; bytes <= 1 << 20; bytes *= 2) {
            Estimate estimate = model.compare(cell(16, bytes), ONE, OTHER);
            assertThat(estimate.logRatio()).isCloseTo(truth(16, bytes), within(3 * estimate.spread()));
            squares += Math.pow(estimate.logRatio() - truth(16, bytes), 2) / 19;
        }
        // A single pair of timings is off by 0.14.
        assertThat(Math.sqrt(squares)).isLessThan(0.06);
        assertThat(model.noise(cell(16, 64))).isBetween(0.09, 0.2);
        assertThat(model.showsDifferences(cell(16, 64))).isTrue();
    }

    @Test
    void isLessSureBetweenRankCountsAndSurerAfterRepeats() {
        TimeModel model = model(0.05, 1, 4, 16, 64);
        Estimate between = model.compare(cell(32, 4096), ONE, OTHER);
        double measured = model.compare(cell(16, 4096), ONE, OTHER).spread();
        assertThat(between.logRatio()).isCloseTo(truth(32, 4096), within(0.08));
        assertThat(between.spread()).isGreaterThan(measured);
        assertThat(model(0.05, 6, 4, 16, 64).compare(cell(16, 4096), ONE, OTHER).spread())
                .isLessThan(measured);
    }

    @Test
    void swappingTheTwoNegatesTheEstimate() {
        TimeModel model = model(0.05, 2, 4, 8);
        assertThat(model.compare(cell(8, 16), OTHER, ONE).logRatio())
                .isCloseTo(-model.compare(cell(8, 16), ONE, OTHER).logRatio(), within(1e-9));
        assertThat(model.compare(cell(8, 16), ONE, ONE)).isEqualTo(Estimate.SAME);
    }

    @Test
    void coversNoMoreRanksOrBytesThanWereTimed() {
        TimeModel model = model(0.05, 2, 4, 16);
        assertThat(model.covers(cell(12, 1000), ONE, OTHER)).isTrue();
        assertThat(model.covers(cell(17, 1000), ONE, OTHER)).isFalse();
        assertThat(model.covers(cell(12, 2 << 20), ONE, OTHER)).isFalse();
        assertThat(model.launches(cell(16, 1024), ONE)).isEqualTo(2);
        assertThat(model.launches(cell(12, 1024), ONE)).isZero();
    }

    @Test
    void theNearestCellIsWithinTwiceTheRanksAndPlacedAlike() {
        TimeModel model = model(0.02, 1, 4, 16, 32);
        assertThat(nearest(model, 20, 3000).orElseThrow())
                .extracting(TimedCell::ranks, TimedCell::bytes)
                .containsExactly(16, 2048L);
        assertThat(nearest(model, 28, 3000).map(TimedCell::ranks)).hasValue(32);
        assertThat(nearest(model, 60, 3000).map(TimedCell::ranks)).hasValue(32);
        assertThat(nearest(model, 70, 3000)).isEmpty();
        assertThat(model.nearest(cell(20, 3000).call(), (ranks, _) -> ranks != 16)
                        .map(TimedCell::ranks))
                .hasValue(32);
    }

    @Test
    void timingsOfMiddleSizesSpeakOnlyForHalfToTwiceTheirBytes() {
        TimeModel middle = new TimeModel(
                V4,
                cells(0.02, 1, 16).stream()
                        .filter(cell -> cell.bytes() >= 8192 && cell.bytes() <= 32768)
                        .toList());
        assertThat(Stream.of(4095, 4096, 65536, 65537)
                        .map(bytes -> nearest(middle, 16, bytes).isPresent()))
                .containsExactly(false, true, true, false);
        assertThat(middle.covers(cell(16, 4096), ONE, OTHER)).isFalse();

        // Where latency or bandwidth alone sets the time, the ranking carries on.
        TimeModel whole = model(0.02, 1, 16);
        assertThat(nearest(whole, 16, 1).map(TimedCell::bytes)).hasValue(4L);
        assertThat(nearest(whole, 16, 1 << 30).map(TimedCell::bytes)).hasValue(1L << 20);
    }

    @Test
    void aStandInIsTheMeasuredCellOrHasTheEstimatedRatio() {
        TimeModel model = model(0.01, 2, 4, 16, 64);
        TimedCell near = nearest(model, 16, 5000).orElseThrow();
        assertThat(model.standIn(cell(16, 5000).call(), near)).isSameAs(near);

        TimedCell between = model.standIn(cell(30, 5000).call(), near);
        assertThat(between.ranks()).isEqualTo(30);
        assertThat(between.medianMicros(OTHER)).isEqualTo(near.fastestMicros());
        assertThat(Math.log(between.medianMicros(ONE) / between.medianMicros(OTHER)))
                .isCloseTo(truth(30, 4096), within(0.03));
    }

    @Test
    void farFromTheTimingsItFollowsWhatIsExpected() {
        TimeModel model = model(0.02, 1, 4, 8, 16);
        assertThat(model.compare(cell(4096, 1024), ONE, OTHER, each -> truth(each.ranks(), each.bytes()))
                        .logRatio())
                .isCloseTo(truth(4096, 1024), within(0.05));
    }

    @Test
    void cautionMakesAGainSmallerAndALossLarger() {
        assertThat(new Estimate(-1, 0.2).worseBy(1)).isBetween(-0.85, -0.8);
        assertThat(new Estimate(1, 0.2).worseBy(1)).isBetween(1.2, 1.25);
        assertThat(new Estimate(-1, 0.2).worseBy(0)).isCloseTo(-1, within(1e-12));
    }
}
