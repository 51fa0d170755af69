package org.collsim.tune.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.tune.Pricing;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * The times of one task as far as they are known: measured, or else simulated and corrected by the simulator's errors
 * on fewer ranks and at the nearest measured size. Arrays are by candidate and size, and times are logarithms.
 */
final class Forecast {
    /** How far an algorithm's error is expected to lie from the others': at first, and per doubling of the ranks. */
    private static final double FIRST_SPREAD = 0.5;

    private static final double DOUBLING_SPREAD = 0.3;

    /** The share of an error that carries over to the next size, and from one node to several. */
    private static final double NEXT_SIZE = 0.85;

    private static final double ACROSS_NODES = 0.7;

    /** The noise between launches until repetitions show it. */
    private static final double USUAL_NOISE = 0.06;

    /** The simulator's errors so far in one collective, by the logarithm of the size. */
    private static final class Errors {
        static final int SIZES = Task.log2(PlanOptions.MAX_BYTES) + 1;

        final double[] common = new double[SIZES];

        /** By candidate: its own error, and the variance of that. */
        final Map<TimedChoice, double[][]> own = new HashMap<>();

        @Nullable
        Task last;

        double[][] of(TimedChoice candidate) {
            return own.computeIfAbsent(candidate, unused -> {
                double[][] fresh = new double[2][SIZES];
                Arrays.fill(fresh[1], FIRST_SPREAD * FIRST_SPREAD);
                return fresh;
            });
        }

        void moveTo(Task task) {
            if (last != null) {
                double kept = last.nodes() == 1 && task.nodes() > 1 ? ACROSS_NODES : 1;
                double doublings = Math.log((double) task.ranks() / last.ranks()) / Math.log(2);
                for (double[][] each : own.values()) {
                    for (int l = 0; l < SIZES; l++) {
                        each[0][l] *= kept;
                        each[1][l] = kept * kept * each[1][l]
                                + (1 - kept * kept) * FIRST_SPREAD * FIRST_SPREAD
                                + doublings * DOUBLING_SPREAD * DOUBLING_SPREAD;
                    }
                }
            }
            last = task;
        }
    }

    final Task task;
    final double[][] logMicros;

    /** The standard deviation by which one more launch may move the time that {@code tune} goes by. */
    final double[][] spread;

    final int[][] repetitions;

    /** The first candidate that sends the same messages. */
    final int[][] same;

    /** By size: the candidate that runs tuned's own pick, or else the default. */
    final int[] picked;

    final boolean hanTakes;

    private Forecast(Plan plan, Task task, double[][] expected) {
        this.task = task;
        logMicros = expected;
        spread = new double[expected.length][task.sizes()];
        repetitions = new int[expected.length][task.sizes()];
        same = new int[expected.length][task.sizes()];
        picked = new int[task.sizes()];
        hanTakes = plan.hanTakes(
                plan.cell(task.collective(), task.ranks(), task.bytes(0)).call());
        Release release = plan.configuration().release();
        for (int s = 0; s < task.sizes(); s++) {
            long bytes = task.bytes(s);
            Call call = plan.cell(task.collective(), task.ranks(), bytes).call();
            List<TimedChoice> running = task.candidates().stream()
                    .map(each -> each.choice() == null
                            ? each
                            : new TimedChoice(Pricing.running(release, each.choice(), call)))
                    .toList();
            TimedChoice pick = new TimedChoice(plan.picked(call)
                    .map(choice -> Pricing.running(release, choice, call))
                    .orElse(null));
            picked[s] = Math.max(
                    0, task.candidates().contains(pick) ? task.candidates().indexOf(pick) : running.indexOf(pick));
            List<TimedChoice> sending =
                    running.stream().map(each -> whole(each, bytes)).toList();
            for (int c = 0; c < expected.length; c++) {
                same[c][s] = sending.indexOf(sending.get(c));
            }
        }
    }

    /** One for each task. */
    static List<Forecast> of(Plan plan, Measurements results, ProgressListener progress) {
        List<double[][]> expected = Expectation.of(plan, progress);
        Map<List<Object>, List<TimedCell>> cells = results.cells().stream()
                .collect(Collectors.groupingBy(cell -> List.of(cell.collective(), cell.ranks())));
        Map<Integer, Double> noise = results.noiseByRanks();
        Map<Collective, Errors> errors = new EnumMap<>(Collective.class);
        List<Forecast> forecasts = new ArrayList<>();
        for (Task task : plan.tasks()) {
            Forecast forecast = new Forecast(plan, task, expected.get(forecasts.size()));
            forecast.correct(
                    forecast.measured(cells.getOrDefault(List.of(task.collective(), task.ranks()), List.of())),
                    noise.getOrDefault(task.ranks(), USUAL_NOISE),
                    errors.computeIfAbsent(task.collective(), unused -> new Errors()));
            forecasts.add(forecast);
        }
        return forecasts;
    }

    /** The sizes from one position to another, which is included. A time in doubt is expected to be longer. */
    PlannedRun launch(int candidate, int from, int to) {
        double seconds = PlannedRun.START_SECONDS;
        for (int s = from; s <= to; s++) {
            seconds += seconds(candidate, s);
        }
        return new PlannedRun(task, task.candidates().get(candidate), task.bytes(from), task.bytes(to), seconds);
    }

    boolean wasTimed(int candidate) {
        return Arrays.stream(repetitions[candidate]).anyMatch(count -> count > 0);
    }

    double seconds(int candidate, int size) {
        double doubt = Math.min(FIRST_SPREAD, spread[candidate][size]);
        return Math.exp(logMicros[candidate][size] + doubt * doubt) / 1e6 * PlannedRun.iterations(task.bytes(size));
    }

    /** A segment that holds the whole message is none. */
    private static TimedChoice whole(TimedChoice candidate, long bytes) {
        Choice choice = candidate.choice();
        HanChoice han = candidate.han();
        if (choice != null && choice.segmentBytes() >= bytes) {
            return new TimedChoice(new Choice(choice.algorithm(), choice.fanout(), 0, choice.maxRequests()));
        }
        return han != null && han.segmentBytes() >= bytes ? TimedChoice.of(han.withSegmentBytes(0)) : candidate;
    }

    /** NaN where nothing was. Of the cells from several jobs or layouts, that with the most candidates counts. */
    private double[][] measured(List<TimedCell> cells) {
        double[][] measured = new double[logMicros.length][task.sizes()];
        Arrays.stream(measured).forEach(own -> Arrays.fill(own, Double.NaN));
        Map<Integer, TimedCell> bySize = new HashMap<>();
        for (TimedCell cell : cells) {
            int s = task.sizeOf(cell.bytes());
            if (s >= 0 && s < task.sizes() && cell.conditions().buffers().isEmpty()) {
                bySize.merge(
                        s,
                        cell,
                        BinaryOperator.maxBy(
                                Comparator.comparingInt(own -> own.times().size())));
            }
        }
        bySize.forEach((s, cell) -> cell.times().forEach((candidate, times) -> {
            int c = task.candidates().indexOf(candidate);
            if (c >= 0) {
                repetitions[c][s] = times.repetitions();
                for (int other = 0; other < measured.length; other++) {
                    if (other == c || (same[other][s] == same[c][s] && repetitions[other][s] == 0)) {
                        measured[other][s] = Math.log(times.medianMicros());
                    }
                }
            }
        }));
        return measured;
    }

    /** Splits what the errors so far did not foresee into a part that all candidates share, and their own. */
    private void correct(double[][] measured, double noise, Errors errors) {
        errors.moveTo(task);
        int first = Task.log2(task.minBytes());
        double[][] surprise = new double[measured.length][task.sizes()];
        double[] shared = new double[task.sizes()];
        for (int s = 0; s < shared.length; s++) {
            int size = s;
            for (int c = 0; c < measured.length; c++) {
                double own = errors.of(task.candidates().get(c))[0][first + s];
                surprise[c][s] = measured[c][s] - logMicros[c][s] - errors.common[first + s] - own;
            }
            double[] seen = Arrays.stream(surprise)
                    .mapToDouble(own -> own[size])
                    .filter(Double::isFinite)
                    .toArray();
            shared[s] = seen.length == 0 ? Double.NaN : StatUtils.percentile(seen, 50);
        }
        for (int s = 0; s < shared.length; s++) {
            int at = nearest(shared, s);
            errors.common[first + s] += at < 0 ? 0 : shared[at];
            for (int c = 0; c < measured.length; c++) {
                double[][] own = errors.of(task.candidates().get(c));
                int near = nearest(surprise[c], s);
                if (near >= 0) {
                    double share = Math.pow(NEXT_SIZE, Math.abs(near - s));
                    own[0][first + s] += share * (surprise[c][near] - shared[near]);
                    own[1][first + s] += share * share * (noise * noise - own[1][first + s]);
                }
                logMicros[c][s] += errors.common[first + s] + own[0][first + s];
                spread[c][s] = Math.sqrt(own[1][first + s]) / (repetitions[c][s] + 1);
            }
        }
        doubtChanges(measured);
    }

    /** Where a candidate is expected to stand otherwise than at its nearest measured size, half of that is in doubt. */
    private void doubtChanges(double[][] measured) {
        for (int c = 0; c < measured.length; c++) {
            for (int s = 0; s < task.sizes(); s++) {
                int near = nearest(measured[c], s);
                if (near >= 0) {
                    double[] usual = logMicros[picked[s]];
                    spread[c][s] = Math.hypot(
                            spread[c][s], (logMicros[c][s] - usual[s] - logMicros[c][near] + usual[near]) / 2);
                }
            }
        }
    }

    /** The nearest position that has a number, or -1. */
    private static int nearest(double[] values, int position) {
        int best = -1;
        for (int i = 0; i < values.length; i++) {
            if (Double.isFinite(values[i]) && (best < 0 || Math.abs(i - position) < Math.abs(best - position))) {
                best = i;
            }
        }
        return best;
    }
}
