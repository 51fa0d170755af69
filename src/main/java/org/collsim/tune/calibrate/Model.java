package org.collsim.tune.calibrate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Batch;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Simulator;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;

/** The simulator, asked as a benchmark would be: under given conditions, for one metric, in microseconds. */
public record Model(Machine machine, Selector selector) {
    /** Larger calls are not predicted: each would take seconds, and there are thousands. */
    public static final long MAX_WORK = 10_000_000;

    /** Setting up a rank costs the simulator about as much as this many messages. */
    private static final int WORK_PER_RANK = 4;

    /** One call of one algorithm, as it was or would be measured. */
    public record Run(Call call, Choice choice, Metric metric) {}

    public static Model of(Machine machine, Configuration configuration) {
        return new Model(machine, Selector.of(configuration.withoutRules().withoutHan()));
    }

    public Model on(Machine other) {
        return new Model(other, selector);
    }

    /** Where the ranks are in the cells that do not say. */
    public Layout layout() {
        return selector.configuration().layout().or(machine.layout());
    }

    public Run run(TimedCell cell, Choice choice) {
        return new Run(cell.call(layout()), choice, cell.metric());
    }

    public boolean spansNodes(TimedCell cell) {
        return cell.layout().or(layout()).spansNodes(cell.ranks());
    }

    /** What predicting the run costs, in messages. */
    public long work(Run run) {
        return work(new Simulator(machine, selector).execution(run.call, run.choice));
    }

    private static long work(Execution execution) {
        return execution.estimatedMessages() + (long) WORK_PER_RANK * execution.size();
    }

    /** The time before the machine's corrections; NaN if the call fails or is past {@link #MAX_WORK}. */
    public double uncorrectedMicros(Run run) {
        return predict(run).map(seen -> micros(run, seen)).orElse(Double.NaN);
    }

    /** The same for many runs. */
    public double[] uncorrectedMicros(List<Run> runs, ProgressListener progress) {
        List<Optional<Prediction>> seen = predictions(runs, progress);
        return IntStream.range(0, runs.size())
                .mapToDouble(
                        i -> seen.get(i).map(one -> micros(runs.get(i), one)).orElse(Double.NaN))
                .toArray();
    }

    /** Empty in the same cases. Runs that fall back to the same algorithm are simulated once. */
    public List<Optional<Prediction>> predictions(List<Run> runs, ProgressListener progress) {
        Batch batch = new Batch();
        Map<Run, Batch.TimedRun> distinct = new HashMap<>();
        List<Batch.TimedRun> timed = runs.stream()
                .map(run -> distinct.computeIfAbsent(executed(run), own -> add(own, batch)))
                .toList();
        batch.runAll(progress);
        return timed.stream().map(Batch.TimedRun::prediction).toList();
    }

    Run executed(Run run) {
        return new Run(run.call, Fallbacks.executed(selector.release(), run.choice, run.call, 0), run.metric);
    }

    private Batch.TimedRun add(Run run, Batch batch) {
        long work = work(run);
        return batch.add(work > MAX_WORK ? 0 : work, done -> predict(run));
    }

    private Optional<Prediction> predict(Run run) {
        Simulator simulator = new Simulator(machine, selector);
        Execution execution = simulator.execution(run.call, run.choice);
        return work(execution) > MAX_WORK
                ? Optional.empty()
                : Optional.of(simulator.predictUncorrected(execution)).filter(Prediction::completes);
    }

    static double micros(Run run, Prediction seen) {
        return Math.max(1, run.metric == Metric.SLOWEST ? seen.finishNanos() : seen.meanNanos()) / 1000.0;
    }

    public double correction(Run run) {
        return machine.correction(run.call, run.choice.algorithm().id());
    }
}
