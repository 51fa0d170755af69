package org.collsim.tune.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.Words;
import org.collsim.sim.machine.Machine;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.estimate.Simulated;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * A campaign cut down to a budget. The candidates that the simulator puts furthest behind at their best size go first.
 * The default, what it picks, and what is predicted to win anywhere always stay.
 *
 * @param summary what was dropped, in words
 */
public record Pruning(Plan plan, String summary) {
    /** What a launch is taken to cost before the first message. */
    private static final double LAUNCH_SECONDS = 2;

    /** Iterations for each simulated size, which stands for two of the benchmark's; fewer above 8 KiB, as in OSU. */
    private static final int SMALL_ITERATIONS = 2400;

    private static final int LARGE_ITERATIONS = 220;
    private static final long SMALL_BYTES = 8 << 10;

    private record Contender(Plan.Task task, TimedChoice candidate, double behind, double seconds) {}

    public static Pruning of(Plan plan, Machine machine, Budget budget, Metric metric, ProgressListener progress) {
        Model model = Model.of(machine, plan.configuration());
        List<Contender> entries = entries(plan, model, metric, progress);
        double cost = budget.isTime()
                ? plan.repetitions()
                        * entries.stream().mapToDouble(Contender::seconds).sum()
                : (double) plan.launches();
        entries.sort(Comparator.comparingDouble(Contender::behind).reversed());
        Set<List<Object>> dropped = new HashSet<>();
        double closest = 0;
        for (Contender entry : entries) {
            if (cost > budget.amount() && entry.behind > 1) {
                dropped.add(List.of(entry.task, entry.candidate));
                cost -= plan.repetitions() * (budget.isTime() ? entry.seconds : 1);
                closest = entry.behind;
            }
        }
        if (cost > budget.amount()) {
            throw new InputException("the default and the predicted winners alone take " + budget.words(cost)
                    + "; raise the budget, or ask for fewer rank counts, collectives or repetitions");
        }
        List<Plan.Task> tasks = new ArrayList<>();
        for (Plan.Task task : plan.tasks()) {
            List<TimedChoice> kept = new ArrayList<>(task.candidates());
            kept.removeIf(candidate -> dropped.contains(List.of(task, candidate)));
            tasks.add(new Plan.Task(task.collective(), task.ranks(), kept));
        }
        String what = dropped.isEmpty()
                ? "nothing was dropped"
                : String.format(
                        Locale.ROOT,
                        "dropped %s, each predicted to take at least %.2f times as long as the best at every size",
                        Words.count(dropped.size(), "candidate"),
                        Math.floor(100 * closest) / 100);
        return new Pruning(plan.withTasks(tasks), what + "; that leaves " + budget.words(cost));
    }

    private static List<Contender> entries(Plan plan, Model model, Metric metric, ProgressListener progress) {
        List<Simulated.Wanted> requests = new ArrayList<>();
        List<Integer> ends = new ArrayList<>();
        for (Plan.Task task : plan.tasks()) {
            requests.addAll(Simulated.requests(model, task.collective(), task.ranks(), plan.maxBytes(), metric));
            ends.add(requests.size());
        }
        List<TimedCell> cells = Simulated.predict(model, requests, progress);
        List<Contender> entries = new ArrayList<>();
        for (int t = 0; t < ends.size(); t++) {
            Plan.Task task = plan.tasks().get(t);
            List<TimedCell> own = cells.subList(t == 0 ? 0 : ends.get(t - 1), ends.get(t));
            Set<TimedChoice> picked = Simulated.pickedByDefault(model, own);
            for (TimedChoice candidate : task.candidates()) {
                entries.add(entry(task, candidate, own, picked.contains(candidate)));
            }
        }
        return entries;
    }

    /** What could not be simulated is not ruled out, and is taken to cost as much as the fastest. */
    private static Contender entry(Plan.Task task, TimedChoice candidate, List<TimedCell> cells, boolean picked) {
        double behind = picked ? 1 : Double.POSITIVE_INFINITY;
        double seconds = LAUNCH_SECONDS;
        for (TimedCell cell : cells) {
            if (cell.times().isEmpty()) {
                behind = 1;
                continue;
            }
            double micros = cell.times().containsKey(candidate) ? cell.medianMicros(candidate) : cell.fastestMicros();
            // Of several that tie, as all segment sizes do on a small message, only the first is the winner.
            boolean wins = candidate.equals(cell.fastest()) || !cell.times().containsKey(candidate);
            behind = Math.min(behind, wins ? 1 : Math.nextUp(micros / cell.fastestMicros()));
            seconds += micros / 1e6 * (cell.bytes() <= SMALL_BYTES ? SMALL_ITERATIONS : LARGE_ITERATIONS);
        }
        return new Contender(task, candidate, behind, seconds);
    }
}
