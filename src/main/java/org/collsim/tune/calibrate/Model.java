package org.collsim.tune.calibrate;

import java.util.function.ToDoubleFunction;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Simulator;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.Metric;

/** The simulator, asked as a benchmark would be: under given conditions, for one metric, in microseconds. */
public record Model(Machine machine, Selector selector) {
    /** Larger calls are not predicted: each would take seconds, and there are thousands. */
    public static final long MAX_WORK = 10_000_000;

    /** Setting up a rank costs the simulator about as much as this many messages. */
    private static final int WORK_PER_RANK = 4;

    /** One call of one algorithm, as it was or would be measured. */
    public record Run(Call call, Choice choice, Conditions conditions, Metric metric) {}

    public static Model of(Machine machine, Configuration configuration) {
        return new Model(machine, Selector.of(configuration.withoutRules().withoutHan()));
    }

    public Model on(Machine other) {
        return new Model(other, selector);
    }

    /** What predicting the run costs, in messages. */
    public long work(Run run) {
        return new Simulator(machine, selector).estimatedMessages(run.call, run.choice)
                + (long) WORK_PER_RANK * run.call.commSize();
    }

    /** The time before the machine's corrections; NaN if the call fails or is past {@link #MAX_WORK}. */
    public double uncorrectedMicros(Run run) {
        return measure(
                run,
                seen -> Math.max(1, run.metric == Metric.SLOWEST ? seen.finishNanos() : seen.meanNanos()) / 1000.0);
    }

    /** The slowest rank's time over the mean; NaN in the same cases. */
    public double lag(Run run) {
        return measure(run, seen -> (double) Math.max(1, seen.finishNanos()) / Math.max(1, seen.meanNanos()));
    }

    private double measure(Run run, ToDoubleFunction<Prediction> figure) {
        if (work(run) > MAX_WORK) {
            return Double.NaN;
        }
        Prediction prediction = new Simulator(placed(run), selector).predictUncorrected(run.call, run.choice);
        return prediction.completes() ? figure.applyAsDouble(prediction) : Double.NaN;
    }

    public double correction(Run run) {
        return machine.correction(run.call, run.choice.algorithm().id());
    }

    /** The machine, with its ranks where the conditions put them. */
    private Machine placed(Run run) {
        Conditions conditions = run.conditions;
        int ranks = run.call.commSize();
        boolean usual = conditions.ranksPerNode() == 0
                && (conditions.nodes() == 0
                        || conditions.nodes() == machine.layout().nodes(ranks));
        return machine.withLayout(
                usual ? machine.ranksPerNode() : conditions.layout(ranks).ranksPerNode(),
                conditions.mapBy().isEmpty() ? machine.mapping() : mapping(conditions.mapBy()));
    }

    static Machine.Mapping mapping(String mapBy) {
        return mapBy.startsWith("node") ? Machine.Mapping.NODE : Machine.Mapping.CORE;
    }
}
