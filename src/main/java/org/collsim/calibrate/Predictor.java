package org.collsim.calibrate;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Batch;
import org.collsim.sim.engine.Batch.TimedRun;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.time.Prediction;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** The simulator, asked as a benchmark would be: under given conditions, for one metric, in microseconds. */
public record Predictor(Machine machine, Selector selector, Selector withHan) {
    /** Larger calls are not predicted: each would take seconds, and there are thousands. */
    public static final long MAX_WORK = 10_000_000;

    /** Setting up a rank costs the simulator about as much as this many messages. */
    private static final int WORK_PER_RANK = 4;

    /** One call of one algorithm, as it was or would be measured. */
    public record Run(Call call, TimedChoice timed, Metric metric) {
        public Run(Call call, Choice choice, Metric metric) {
            this(call, new TimedChoice(choice), metric);
        }

        public boolean isHans() {
            return timed.han() != null;
        }

        /** Tuned's algorithm, of a run that is not han's. */
        public Choice choice() {
            return requireNonNull(timed.choice());
        }
    }

    public static Predictor of(Machine machine, Configuration configuration) {
        return new Predictor(
                machine,
                Selector.of(configuration.withoutRules().withoutHan()),
                Selector.of(configuration.withoutRules()));
    }

    public Predictor on(Machine other) {
        return new Predictor(other, selector, withHan);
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
        return execution(run).map(Predictor::work).orElse(0L);
    }

    /** Empty if the run is han's, and han would not take the call. */
    Optional<Execution> execution(Run run) {
        HanChoice han = run.timed.han();
        return han == null
                ? Optional.of(simulator(run).execution(run.call, run.choice()))
                : simulator(run).execution(run.call, han);
    }

    private Simulator simulator(Run run) {
        return new Simulator(machine, run.isHans() ? withHan : selector);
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
        Map<Run, TimedRun> distinct = new HashMap<>();
        List<TimedRun> timed = runs.stream()
                .map(run -> distinct.computeIfAbsent(executed(run), own -> add(own, batch)))
                .toList();
        batch.runAll(progress);
        return timed.stream().map(TimedRun::prediction).toList();
    }

    /** The same for all runs that send the same messages. */
    Run executed(Run run) {
        if (run.isHans()) {
            return run;
        }
        Choice choice = Fallbacks.executed(selector.release(), run.choice(), run.call, 0);
        boolean unlimited = choice.algorithm() == TunedAlgorithm.ALLTOALL_LINEAR_SYNC
                && choice.maxRequests() == 0
                && choice.failure(selector.release(), run.call).isEmpty();
        return new Run(run.call, unlimited ? Choice.of(TunedAlgorithm.ALLTOALL_LINEAR) : choice, run.metric);
    }

    private TimedRun add(Run run, Batch batch) {
        long work = work(run);
        return batch.add(work > MAX_WORK ? 0 : work, done -> predict(run));
    }

    private Optional<Prediction> predict(Run run) {
        return execution(run)
                .filter(execution -> work(execution) <= MAX_WORK)
                .map(simulator(run)::estimate)
                .filter(Prediction::completes);
    }

    static double micros(Run run, Prediction seen) {
        return Math.max(1, run.metric == Metric.SLOWEST ? seen.finishNanos() : seen.meanNanos()) / 1000.0;
    }

    public double correction(Run run) {
        return run.isHans()
                ? 1
                : machine.correction(run.call, run.choice().algorithm().id());
    }

    /** The given or else the standard machine, with its ranks where the timings had them. */
    public static Predictor placed(Configuration configuration, List<TimedCell> cells, Optional<Machine> given) {
        boolean unstated = cells.stream().allMatch(cell -> cell.conditions().ranksPerNode() == 0);
        Layout stated = configuration
                .layout()
                .or(given.filter(any -> unstated).map(Machine::layout).orElse(Layout.UNKNOWN));
        Machine machine = given.orElseGet(MachineFile::standard);
        return of(machine, configuration.withLayout(CampaignLayout.of(machine, stated, cells)));
    }
}
