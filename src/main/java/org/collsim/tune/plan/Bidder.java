package org.collsim.tune.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.collsim.tune.timings.TimedChoice;
import org.hipparchus.distribution.continuous.TDistribution;

/**
 * The launches of one task in one round, and the next that it would like. A launch is worth what it is expected to take
 * off the best measured times, and it costs its own node-seconds and those of timing the default beside it.
 */
final class Bidder {
    private static final int DRAWS = 24;

    /** A launch that is expected to gain less than this, summed over its sizes, would hardly pay for a rule. */
    private static final double LEAST_GAIN = 0.05;

    private static final double LEAST_FURTHER_GAIN = 1e-6;

    /** Student's, since an algorithm's time jumps where a transport changes protocol or a link fills. */
    private static final double[] QUANTILES = IntStream.range(0, DRAWS)
            .mapToDouble(k -> new TDistribution(3).inverseCumulativeProbability((k + 0.5) / DRAWS))
            .toArray();

    /** To time a candidate from one size to another, which is included. */
    record Bid(Bidder bidder, int candidate, int from, int to, double gain, double nodeSeconds) {
        double gainPerNodeSecond() {
            return gain / nodeSeconds;
        }
    }

    private final Forecast forecast;
    private final Task task;
    private final boolean[] wanted;
    private final boolean thresholds;

    /** By size: the candidates without whose times {@code tune} can use no others, the untouched default's first. */
    private final int[][] references;

    /** By candidate: outcomes of a launch in standard deviations, in an order of its own. */
    private final double[][] draws;

    /** By candidate: the seconds of the sizes before each position. */
    private final double[][] secondsBefore;

    /** By candidate: the sizes of its launch; the first is past the last if it has none. */
    private final int[] from;

    private final int[] to;

    /**
     * @param runs whether a candidate can be timed
     * @param usable whether a rule could name it
     * @param thresholds whether rules can tell sizes apart; if not, a launch is of use only with all of them
     */
    Bidder(Forecast forecast, Predicate<TimedChoice> runs, Predicate<TimedChoice> usable, boolean thresholds) {
        this.forecast = forecast;
        this.thresholds = thresholds;
        task = forecast.task;
        int candidates = task.candidates().size();
        wanted = new boolean[candidates];
        draws = new double[candidates][];
        secondsBefore = new double[candidates][task.sizes() + 1];
        from = new int[candidates];
        to = new int[candidates];
        Arrays.fill(from, task.sizes());
        Arrays.fill(to, -1);
        for (int c = 0; c < candidates; c++) {
            wanted[c] = c > 0 && runs.and(usable).test(task.candidates().get(c));
            draws[c] = QUANTILES.clone();
            ArrayUtils.shuffle(draws[c], new Random(31L * c * c + 7));
            for (int s = 0; s < task.sizes(); s++) {
                secondsBefore[c][s + 1] = secondsBefore[c][s] + forecast.seconds(c, s);
            }
        }
        references = Arrays.stream(forecast.picked)
                .map(pick -> runs.test(task.candidates().get(pick)) ? pick : 0)
                .mapToObj(pick -> forecast.hanTakes && pick > 0 ? new int[] {0, pick} : new int[] {pick})
                .toArray(int[][]::new);
    }

    List<PlannedRun> launches() {
        return IntStream.range(0, from.length)
                .filter(c -> from[c] <= to[c])
                .mapToObj(c -> forecast.launch(c, from[c], to[c]))
                .toList();
    }

    /** Adds these sizes to the candidate's launch, and to the default's where it lacks them. */
    void plan(int candidate, int first, int last) {
        for (int s = first; s <= last; s++) {
            widen(candidate, s, from, to);
            widenReferences(s, from, to);
        }
    }

    /** The bid that gains most for its cost, among those that cost no more than this. */
    Optional<Bid> best(double mostNodeSeconds) {
        double[][] gains = gains();
        double planned = seconds(from, to);
        Bid best = null;
        for (int first = 0; first < (thresholds ? task.sizes() : 1); first++) {
            int[] low = from.clone();
            int[] high = to.clone();
            double[] sums = new double[from.length];
            for (int last = first; last < task.sizes(); last++) {
                widenReferences(last, low, high);
                double others = seconds(low, high) - planned;
                for (int c = 0; c < from.length; c++) {
                    sums[c] += gains[c][last];
                    if (sums[c] > (from[c] > to[c] ? LEAST_GAIN : LEAST_FURTHER_GAIN)
                            && (thresholds || last == task.sizes() - 1)) {
                        double own = seconds(c, Math.min(first, low[c]), Math.max(last, high[c]))
                                - seconds(c, low[c], high[c]);
                        double cost = task.nodes() * (others + own);
                        if (cost <= mostNodeSeconds && (best == null || sums[c] / cost > best.gainPerNodeSecond())) {
                            best = new Bid(this, c, first, last, sums[c], cost);
                        }
                    }
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** By candidate and size: what timing it there, or timing it again, is expected to take off the best time. */
    private double[][] gains() {
        double[][] gains = new double[from.length][task.sizes()];
        double[] outcomes = new double[from.length];
        boolean[] planned = new boolean[from.length];
        for (int s = 0; s < task.sizes(); s++) {
            Arrays.fill(planned, false);
            int untouched = references[s][0];
            for (int c = 0; c < from.length; c++) {
                planned[forecast.same[c][s]] |=
                        (from[c] <= s && s <= to[c]) || (c == untouched && forecast.repetitions[c][s] == 0);
            }
            for (int k = 0; k < DRAWS; k++) {
                Arrays.fill(outcomes, Double.POSITIVE_INFINITY);
                for (int c = 0; c < from.length; c++) {
                    int same = forecast.same[c][s];
                    if ((wanted[c] || c == untouched) && (planned[same] || forecast.repetitions[c][s] > 0)) {
                        outcomes[same] = planned[same] ? outcome(same, s, k) : forecast.logMicros[same][s];
                    }
                }
                int fastest = fastest(outcomes);
                double best = outcomes[fastest];
                outcomes[fastest] = Double.POSITIVE_INFINITY;
                double second = outcomes[fastest(outcomes)];
                for (int c = 0; c < from.length; c++) {
                    int same = forecast.same[c][s];
                    if (wanted[c] && !planned[same]) {
                        double then = Math.min(same == fastest ? second : best, outcome(same, s, k));
                        gains[c][s] += task.weights().get(s) * (best - then) / DRAWS;
                    }
                }
            }
        }
        return gains;
    }

    private double outcome(int candidate, int size, int draw) {
        return forecast.logMicros[candidate][size] + forecast.spread[candidate][size] * draws[candidate][draw];
    }

    private static int fastest(double[] outcomes) {
        int fastest = 0;
        for (int c = 1; c < outcomes.length; c++) {
            fastest = outcomes[c] < outcomes[fastest] ? c : fastest;
        }
        return fastest;
    }

    private void widenReferences(int size, int[] low, int[] high) {
        for (int reference : references[size]) {
            if (forecast.repetitions[reference][size] == 0) {
                widen(reference, size, low, high);
            }
        }
    }

    private static void widen(int candidate, int size, int[] low, int[] high) {
        low[candidate] = Math.min(low[candidate], size);
        high[candidate] = Math.max(high[candidate], size);
    }

    private double seconds(int[] low, int[] high) {
        double seconds = 0;
        for (int c = 0; c < low.length; c++) {
            seconds += seconds(c, low[c], high[c]);
        }
        return seconds;
    }

    private double seconds(int candidate, int first, int last) {
        return first > last
                ? 0
                : PlannedRun.START_SECONDS + secondsBefore[candidate][last + 1] - secondsBefore[candidate][first];
    }
}
