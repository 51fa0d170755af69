package org.collsim.tune.plan;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.tune.Pricing;
import org.collsim.tune.calibrate.Model;

/**
 * What the simulator expects of a campaign. It runs on powers of two of ranks and on a few sizes, and not where that
 * would take long: the rest is scaled, which is close enough for what measurements will correct.
 */
final class Expectation {
    private static final int MAX_WORK = 40_000;
    private static final int SIZE_STEP = 4;

    private record SimulatedCell(Collective collective, int ranks, long bytes, Choice choice) {}

    private final Plan plan;
    private final Model model;
    private final Map<SimulatedCell, Double> micros = new HashMap<>();
    private final Map<SimulatedCell, Boolean> affordable = new HashMap<>();

    private Expectation(Plan plan) {
        this.plan = plan;
        model = plan.model();
    }

    /** The logarithms of the microseconds, by task, candidate and size. */
    static List<double[][]> of(Plan plan, ProgressListener progress) {
        Expectation expectation = new Expectation(plan);
        // A first pass collects the samples, so that they are simulated as one batch.
        plan.tasks().forEach(expectation::logMicros);
        List<SimulatedCell> samples = List.copyOf(expectation.micros.keySet());
        List<Model.Run> runs = samples.stream().map(expectation::run).toList();
        double[] simulated = plan.model().uncorrectedMicros(runs, progress.phase("estimating"));
        for (int i = 0; i < simulated.length; i++) {
            expectation.micros.put(samples.get(i), simulated[i] * plan.model().correction(runs.get(i)));
        }
        return plan.tasks().stream().map(expectation::logMicros).toList();
    }

    private double[][] logMicros(Task task) {
        double[][] logs = new double[task.candidates().size()][task.sizes()];
        for (int s = 0; s < task.sizes(); s++) {
            long bytes = task.bytes(s);
            Call call = plan.cell(task.collective(), task.ranks(), bytes).call();
            Optional<Choice> picked = plan.picked(call);
            DoubleSummaryStatistics known = new DoubleSummaryStatistics();
            for (int c = 0; c < logs.length; c++) {
                // Han is expected to be as fast as tuned's own decision.
                logs[c][s] = Optional.ofNullable(task.candidates().get(c).choice())
                        .or(() -> picked)
                        .map(choice -> Math.log(between(
                                task, bytes, Pricing.running(model.selector().release(), choice, call))))
                        .orElse(Double.NaN);
                if (Double.isFinite(logs[c][s])) {
                    known.accept(logs[c][s]);
                }
            }
            for (double[] own : logs) {
                own[s] = Double.isFinite(own[s]) ? own[s] : known.getAverage();
            }
        }
        return logs;
    }

    /** Along a straight line between two sampled sizes. */
    private double between(Task task, long bytes, Choice choice) {
        long low = Math.max(task.bytes(0), Math.min(bytes, 1L << (Task.log2(bytes) / SIZE_STEP * SIZE_STEP)));
        long high = Math.min(task.bytes(task.sizes() - 1), 1L << ((Task.log2(bytes) / SIZE_STEP + 1) * SIZE_STEP));
        double least = scaled(task, low, choice);
        return bytes == low ? least : least + (scaled(task, high, choice) - least) * (bytes - low) / (high - low);
    }

    /** From a power of two of ranks that also spans nodes if the task does, growing as it did up to there. */
    private double scaled(Task task, long bytes, Choice choice) {
        int across = 2 * Integer.highestOneBit(model.layout().ranksPerNode());
        int ranks = Math.max(Integer.highestOneBit(task.ranks()), task.nodes() > 1 ? across : 2);
        while (ranks > across
                && !affordable.computeIfAbsent(
                        new SimulatedCell(task.collective(), ranks, bytes, choice),
                        own -> model.work(run(own)) <= MAX_WORK)) {
            ranks /= 2;
        }
        double there =
                micros.computeIfAbsent(new SimulatedCell(task.collective(), ranks, bytes, choice), unused -> 1.0);
        if (ranks == task.ranks() || ranks == 2) {
            return there;
        }
        double half =
                micros.computeIfAbsent(new SimulatedCell(task.collective(), ranks / 2, bytes, choice), unused -> 1.0);
        double power = Math.max(0, Math.min(1, Math.log(there / half) / Math.log(2)));
        return there * Math.pow((double) task.ranks() / ranks, power);
    }

    private Model.Run run(SimulatedCell sample) {
        return model.run(plan.cell(sample.collective, sample.ranks, sample.bytes), sample.choice);
    }
}
