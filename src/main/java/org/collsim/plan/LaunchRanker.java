package org.collsim.plan;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.estimate.Estimate;
import org.collsim.estimate.TimeModel;
import org.collsim.estimate.TimingLookup;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.timings.TimedChoice;
import org.hipparchus.distribution.continuous.NormalDistribution;

/**
 * The launches of one task in one round, and the next that would be worth most. A launch is worth what the time model
 * expects it to take off the best time that tune can choose. It costs its own node-seconds, and those of timing the default beside it.
 */
final class LaunchRanker {
    /** A launch that is expected to gain less than this, summed over its sizes, would hardly pay for a rule. */
    private static final double LEAST_GAIN = 0.02;

    private static final NormalDistribution NORMAL = new NormalDistribution();

    /** To time a candidate from the first size up to another, which is included. */
    record Bid(LaunchRanker ranker, int candidate, int last, double gain, double nodeSeconds) {
        double gainPerNodeSecond() {
            return gain / nodeSeconds;
        }
    }

    /** A candidate at one size.
     *
     * @param move the standard deviation by which one more launch may move the estimate
     * @param covered whether tune could already name it there
     */
    private record Prospect(double logRatio, double move, boolean covered, TimedChoice sending) {}

    private final Forecast forecast;
    private final Task task;
    private final boolean thresholds;
    private final Map<Integer, List<Prospect>> prospects = new TreeMap<>();

    /** By candidate: the last size of its launch, or -1. */
    private final int[] last;

    /** @param wanted whether a candidate can be timed, and a rule could name it
     * @param thresholds whether rules can tell sizes apart; if not, a launch is of use only with all of them
     */
    LaunchRanker(Forecast forecast, TimeModel model, Predicate<TimedChoice> wanted, boolean thresholds) {
        this.forecast = forecast;
        this.thresholds = thresholds;
        task = forecast.task;
        last = new int[task.candidates().size()];
        Arrays.fill(last, -1);
        TimingLookup untouched = model.defaultRows().untouched();
        IntStream.range(1, last.length)
                .filter(c -> wanted.test(task.candidates().get(c)))
                .forEach(c -> prospects.put(
                        c,
                        forecast.cells.stream()
                                .map(cell -> {
                                    TimedChoice candidate = task.candidates().get(c);
                                    TimedChoice kept = untouched.runs(cell.call());
                                    Estimate estimate = model.compare(cell, candidate, kept);
                                    double move = estimate.spread()
                                            * estimate.spread()
                                            / Math.hypot(estimate.spread(), model.noise(cell));
                                    return new Prospect(
                                            estimate.logRatio(),
                                            move,
                                            model.covers(
                                                    thresholds ? cell : forecast.cells.get(task.sizes() - 1),
                                                    candidate,
                                                    kept),
                                            TimingLookup.sending(untouched.release(), candidate, cell.call()));
                                })
                                .toList()));
    }

    List<PlannedRun> launches() {
        return launches(last).toList();
    }

    /** Adds these sizes to the candidate's launch, and to the default's where it lacks them. */
    void plan(int candidate, int size) {
        widen(candidate, size, last);
    }

    private void widen(int candidate, int size, int[] ends) {
        ends[candidate] = Math.max(ends[candidate], size);
        for (int s = 0; s <= size; s++) {
            // Hcoll or UCC, which comes last, is what the site runs today.
            int installed =
                    task.candidates().get(ends.length - 1).vendor() == null ? forecast.picked[s] : ends.length - 1;
            for (int reference :
                    new int[] {forecast.picked[s], forecast.hanTakes ? 0 : forecast.picked[s], installed}) {
                ends[reference] =
                        forecast.repetitions[reference][s] == 0 ? Math.max(ends[reference], s) : ends[reference];
            }
        }
    }

    /** The bid that gains most for its cost, among those that cost no more than this. */
    Optional<Bid> best(double mostNodeSeconds) {
        List<Bid> bids = new ArrayList<>();
        double planned = nodeSeconds(last);
        prospects.forEach((candidate, own) -> {
            double gain = 0;
            for (int s = last[candidate] + 1; s < task.sizes(); s++) {
                gain += task.weights().get(s) * gain(candidate, s);
                if (gain > LEAST_GAIN && (thresholds || s == task.sizes() - 1)) {
                    int[] ends = last.clone();
                    widen(candidate, s, ends);
                    bids.add(new Bid(this, candidate, s, gain, nodeSeconds(ends) - planned));
                }
            }
        });
        return bids.stream()
                .filter(bid -> bid.nodeSeconds <= mostNodeSeconds)
                .max(comparingDouble(Bid::gainPerNodeSecond));
    }

    /** What timing a candidate at a size, or timing it again, is expected to take off the best time. */
    private double gain(int candidate, int size) {
        Prospect own = prospects.getOrDefault(candidate, List.of()).get(size);
        double rival = 0;
        for (Map.Entry<Integer, List<Prospect>> each : prospects.entrySet()) {
            Prospect other = each.getValue().get(size);
            boolean planned = last[each.getKey()] >= size;
            if (planned && other.sending.equals(own.sending)) {
                return 0;
            }
            // The best of a planned launch's outcomes is what counts, so it is expected to do a little better than its
            // mean.
            rival = !other.sending.equals(own.sending) && (other.covered || planned)
                    ? rival - (planned ? improvement(rival, other) : Math.max(0, rival - other.logRatio))
                    : rival;
        }
        return improvement(rival, own) - (own.covered ? Math.max(0, rival - own.logRatio) : 0);
    }

    private static double improvement(double best, Prospect prospect) {
        double lead = best - prospect.logRatio;
        return prospect.move == 0
                ? Math.max(0, lead)
                : prospect.move * NORMAL.density(lead / prospect.move)
                        + lead * NORMAL.cumulativeProbability(lead / prospect.move);
    }

    private double nodeSeconds(int[] ends) {
        return launches(ends).mapToDouble(PlannedRun::nodeSeconds).sum();
    }

    private Stream<PlannedRun> launches(int[] ends) {
        return IntStream.range(0, ends.length).filter(c -> ends[c] >= 0).mapToObj(c -> forecast.launch(c, 0, ends[c]));
    }
}
