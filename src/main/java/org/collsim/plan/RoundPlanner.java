package org.collsim.plan;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.check.safety.RuleSafety;
import org.collsim.check.safety.Safety;
import org.collsim.estimate.TimeModel;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedChoice;

/**
 * Chooses the launches of a round. The first times every algorithm on the rank counts up to the first that spans nodes.
 * Each round then spends an allowance on the launches that are expected to gain most for their node-seconds.
 *
 * @param notes the plan's, to which it adds those of the round
 */
record RoundPlanner(Plan plan, List<Forecast> forecasts, TimeModel model, List<String> notes) {
    /** Each round's allowance, as a share of what merely starting every algorithm once on every rank count would cost.
     * That is known, unlike the time of the calls. The first round only surveys. */
    private static final double[] SHARES = {0, 0.45, 0.45, 0.3};

    static final int MOST = SHARES.length;

    /** A small campaign's shares are of this many starts on its most nodes, or no round could afford those. */
    private static final int LEAST_STARTS = 50;

    /** A launch that is made regardless of its gain ends before the size that would take its calls past this. */
    private static final double SURVEY_SECONDS = 3;

    CampaignRound next(boolean hasResults) {
        List<Control> controls = forecasts.stream()
                .sorted(comparingInt(forecast -> forecast.task.ranks()))
                .flatMap(Control::of)
                .limit(MOST - 1)
                .toList();
        Optional<Control> control = controls.stream().min(comparingInt(Control::repetitions));
        if (hasResults && control.isEmpty()) {
            throw new InputException("none of these timings is of the campaign's collectives, rank counts and sizes;"
                    + " give plan the same options as for the first round");
        }
        int done = hasResults
                ? 1 + controls.stream().mapToInt(each -> each.repetitions() - 1).sum()
                : 0;
        if (done >= MOST) {
            return plan.round(done + 1, List.of(), 0, notes);
        }
        List<LaunchRanker> rankers = rankers(done == 0);
        double allowance = unit();
        spend(rankers, SHARES[done] * allowance);
        List<PlannedRun> launches = new ArrayList<>();
        rankers.forEach(ranker -> launches.addAll(ranker.launches()));

        if (!launches.isEmpty()) {
            control.ifPresent(own -> own.putLast(launches));
        }
        double later = launches.isEmpty()
                ? 0
                : allowance * Arrays.stream(SHARES, done + 1, MOST).sum();
        return plan.round(done + 1, launches, later, notes);
    }

    /**
     * One of the cheapest times of the default. Every later round takes one of them again, so that the timings alone tell
     * how many rounds there have been, even if launches failed.
     */
    private record Control(Forecast forecast, int candidate, int size) {
        /** If the default was not timed, another candidate stands in. Every other size is left out, which IMB adds. */
        static Stream<Control> of(Forecast forecast) {
            List<Control> timed = forecast.timed()
                    .limit(1)
                    .boxed()
                    .flatMap(c -> IntStream.range(0, forecast.task.sizes()).mapToObj(s -> new Control(forecast, c, s)))
                    .filter(control -> control.repetitions() > 0)
                    .toList();
            return timed.stream().filter(control -> (control.size - timed.getFirst().size) % 2 == 0);
        }

        int repetitions() {
            return forecast.repetitions[candidate][size];
        }

        void putLast(List<PlannedRun> launches) {
            PlannedRun own = forecast.launch(candidate, size, size);
            launches.removeIf(other -> other.task().equals(own.task())
                    && other.candidate().equals(own.candidate())
                    && other.minBytes() <= own.minBytes());
            launches.add(own);
        }
    }

    private List<LaunchRanker> rankers(boolean first) {
        Configuration untuned = plan.configuration().withoutHan();
        List<LaunchRanker> rankers = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        for (Collective collective : plan.options().scope().collectives()) {
            List<Forecast> own = forecasts.stream()
                    .filter(forecast -> forecast.task.collective() == collective)
                    .toList();
            Set<String> ran = new HashSet<>();
            own.forEach(forecast -> forecast.timed()
                    .forEach(c -> ran.add(forecast.task.candidates().get(c).id())));
            if (!first && ran.isEmpty() && !own.isEmpty()) {
                failed.add(collective.toString());
            }
            RuleSafety safety = new Safety(untuned, plan.options().scope()).ofRules(collective);
            Map<Choice, Boolean> allowed = new HashMap<>();
            boolean surveying = first;
            for (Forecast forecast : own) {
                int ranks = forecast.task.ranks();
                LaunchRanker ranker = new LaunchRanker(
                        forecast,
                        model,
                        candidate -> !first
                                && ran.contains(candidate.id())
                                && (candidate.choice() == null
                                        || (allowed.computeIfAbsent(candidate.choice(), safety::allows)
                                                && safety.allowsOn(candidate.choice(), ranks))),
                        safety.allowsThresholds());
                if (surveying) {
                    survey(forecast, ranker);
                    surveying = forecast.task.nodes() == 1
                            || plan.options().scope().profile().isPresent();
                }
                rankers.add(ranker);
            }
        }
        if (!failed.isEmpty()) {
            notes.add("the timings have nothing of " + Words.list(failed, "or") + ", so later rounds leave that out");
        }
        return rankers;
    }

    /** Plans each algorithm in its first form, or in its plain one if it has that. */
    private void survey(Forecast forecast, LaunchRanker ranker) {
        List<TimedChoice> candidates = forecast.task.candidates();
        Map<String, Integer> forms = new HashMap<>();
        for (int c = 0; c < candidates.size(); c++) {
            forms.merge(
                    candidates.get(c).id(),
                    c,
                    (earlier, later) -> plan.isPlain(candidates.get(later)) ? later : earlier);
        }
        for (int c : forms.values()) {
            int last = forecast.task.sizes() - 1;
            while (last > 0 && forecast.launch(c, 0, last).seconds() > PlannedRun.START_SECONDS + SURVEY_SECONDS) {
                last--;
            }
            ranker.plan(c, last);
        }
    }

    /** The node-seconds that the shares are of. */
    private double unit() {
        int starts = forecasts.stream()
                .mapToInt(forecast ->
                        forecast.task.nodes() * forecast.task.candidates().size())
                .sum();
        return PlannedRun.START_SECONDS
                * Math.max(
                        starts,
                        LEAST_STARTS
                                * forecasts.stream()
                                        .mapToInt(forecast -> forecast.task.nodes())
                                        .max()
                                        .orElse(1));
    }

    private static void spend(List<LaunchRanker> rankers, double nodeSeconds) {
        Queue<LaunchRanker.Bid> bids = new PriorityQueue<>(comparingDouble(bid -> -bid.gainPerNodeSecond()));
        double left = nodeSeconds;
        rankers.forEach(ranker -> ranker.best(nodeSeconds).ifPresent(bids::add));
        for (LaunchRanker.Bid bid; (bid = bids.poll()) != null; ) {
            if (bid.nodeSeconds() <= left) {
                left -= bid.nodeSeconds();
                bid.ranker().plan(bid.candidate(), bid.last());
            }
            bid.ranker().best(left).ifPresent(bids::add);
        }
    }
}
