package org.collsim.tune.calibrate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.collsim.io.ProgressListener;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Simulator;
import org.collsim.tune.timings.PingPongTime;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;

/**
 * Fits a machine's costs so that simulated times match measured ones in ratio: damped Gauss-Newton steps on a robust
 * loss, with a search for the two eager limits in between. What the timings do not determine stays where it started.
 */
public final class MachineFit {
    private static final int STEPS = 8;

    /** Bounds one evaluation of the loss, of which there are some hundreds. */
    private static final long SAMPLE_WORK = 400_000;

    private static final int MAX_SAMPLE = 1500;

    /** A rank count gets this many observations even if that is past its share of the work. */
    private static final int MIN_PER_RANK_COUNT = 12;

    /** Log errors beyond this count linearly, so that an algorithm that the model misses cannot drag the rest. */
    private static final double OUTLIER = 0.2;

    /** The pull towards the starting machine, for each measurement, so that it never outweighs a few of them. */
    private static final double PRIOR_WEIGHT = 1e-5;

    /** Times are whole nanoseconds and change in jumps, so derivatives need a wide step. */
    private static final double DERIVATIVE_STEP = 0.15;

    private static final double MAX_STEP = 1.5;
    private static final double[] DAMPINGS = {0.005, 0.15, 4};
    private static final long[] EAGER_LIMITS = {200, 968, 2000, 4040, 8100, 12232, 16300, 32700, 65480, 262_000};

    private final Model model;
    private final List<Observation> sample;
    private final List<PingPongTime> pingPongs;
    private final ProgressListener progress;
    private final double[] prior;
    private final AtomicLong evaluations = new AtomicLong();
    private Machine template;
    private double[] current;
    private double[] errors;

    private MachineFit(
            Model start, List<Observation> observations, List<PingPongTime> pingPongs, ProgressListener progress) {
        model = start;
        sample = sample(start, observations);
        this.pingPongs = thinned(pingPongs);
        this.progress = progress.phase("fitting");
        template = start.machine();
        prior = MachineShape.logarithms(template);
        current = prior;
        errors = errors(template, current);
    }

    /** The starting model's machine with fitted costs and no corrections. The result is the same on every run. */
    public static Machine fit(
            Model start, List<Observation> observations, List<PingPongTime> pingPongs, ProgressListener progress) {
        List<Model> starts = new ArrayList<>(List.of(start));
        // A limit and the costs on its two sides hold each other in place. Ping-pongs alone are cheap enough to start
        // afresh from every limit.
        for (int i = 0; observations.isEmpty() && i < EAGER_LIMITS.length; i++) {
            Machine machine = start.machine();
            for (boolean betweenNodes : pingPongs.stream()
                    .map(PingPongTime::betweenNodes)
                    .distinct()
                    .toList()) {
                machine = withEagerLimit(machine, betweenNodes, EAGER_LIMITS[i]);
            }
            starts.add(start.on(machine));
        }
        MachineFit best = starts.stream()
                .map(model -> new MachineFit(model, observations, pingPongs, progress).run())
                .min(Comparator.comparingDouble(fit -> fit.loss(fit.errors, fit.current)))
                .orElseThrow();
        return MachineShape.machine(best.template, best.current);
    }

    private MachineFit run() {
        for (int step = 1; step <= STEPS; step++) {
            descend();
            if (step == 2 || step == STEPS - 3) {
                chooseEagerLimit(false);
                chooseEagerLimit(true);
            }
        }
        return this;
    }

    /** A share of each rank count, at random, without the runs that would use up that share. */
    private static List<Observation> sample(Model model, List<Observation> observations) {
        Map<Integer, List<Observation>> byRanks = new TreeMap<>();
        for (Observation observation : observations) {
            byRanks.computeIfAbsent(observation.cell().ranks(), unused -> new ArrayList<>())
                    .add(observation);
        }
        List<Observation> sample = new ArrayList<>();
        long left = SAMPLE_WORK;
        int groups = byRanks.size();
        for (List<Observation> group : byRanks.values()) {
            Collections.shuffle(group, new Random(0));
            long share = Math.max(0, left) / groups--;
            int taken = 0;
            for (int i = 0; i < group.size() && taken <= MAX_SAMPLE / byRanks.size(); i++) {
                long work = model.work(group.get(i).run());
                if (work <= SAMPLE_WORK / MIN_PER_RANK_COUNT && (work <= share / 4 || taken < MIN_PER_RANK_COUNT)) {
                    sample.add(group.get(i));
                    taken++;
                    share -= work;
                    left -= work;
                }
            }
        }
        return sample;
    }

    private static List<PingPongTime> thinned(List<PingPongTime> all) {
        List<PingPongTime> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(0));
        return shuffled.subList(0, Math.min(MAX_SAMPLE, all.size()));
    }

    private void descend() {
        int unknowns = current.length;
        double[][] moved = IntStream.range(0, unknowns)
                .parallel()
                .mapToObj(j -> {
                    double[] nudged = current.clone();
                    nudged[j] += DERIVATIVE_STEP;
                    return errors(template, nudged);
                })
                .toArray(double[][]::new);
        List<double[]> trials = new ArrayList<>();
        for (double damping : DAMPINGS) {
            trials.add(step(moved, damping));
        }
        keepBest(Collections.nCopies(trials.size(), template), trials);
    }

    /** Solves the weighted, linearised problem, with a row for each unknown's prior and one for its damping. */
    private double[] step(double[][] moved, double damping) {
        int unknowns = current.length;
        double[][] rows = new double[errors.length + 2 * unknowns][unknowns];
        double[] targets = new double[rows.length];
        for (int i = 0; i < errors.length; i++) {
            double weight = Math.sqrt(OUTLIER / Math.max(OUTLIER, Math.abs(errors[i])));
            for (int j = 0; j < unknowns; j++) {
                rows[i][j] = weight * (moved[j][i] - errors[i]) / DERIVATIVE_STEP;
            }
            targets[i] = -weight * errors[i];
        }
        for (int j = 0; j < unknowns; j++) {
            rows[errors.length + j][j] = Math.sqrt(PRIOR_WEIGHT * errors.length);
            targets[errors.length + j] = Math.sqrt(PRIOR_WEIGHT * errors.length) * (prior[j] - current[j]);
            rows[errors.length + unknowns + j][j] = Math.sqrt(damping);
        }
        double[] change = new QRDecomposition(MatrixUtils.createRealMatrix(rows))
                .getSolver()
                .solve(MatrixUtils.createRealVector(targets))
                .toArray();
        double[] next = current.clone();
        for (int j = 0; j < unknowns; j++) {
            next[j] += Math.max(-MAX_STEP, Math.min(MAX_STEP, change[j]));
        }
        return next;
    }

    private void chooseEagerLimit(boolean betweenNodes) {
        List<Machine> templates = new ArrayList<>();
        for (long limit : EAGER_LIMITS) {
            templates.add(withEagerLimit(template, betweenNodes, limit));
        }
        keepBest(templates, Collections.nCopies(templates.size(), current));
    }

    private static Machine withEagerLimit(Machine machine, boolean betweenNodes, long bytes) {
        return betweenNodes
                ? machine.withLinks(machine.withinNode(), machine.betweenNodes().withEagerLimit(bytes))
                : machine.withLinks(machine.withinNode().withEagerLimit(bytes), machine.betweenNodes());
    }

    private void keepBest(List<Machine> templates, List<double[]> trials) {
        List<double[]> results = IntStream.range(0, trials.size())
                .parallel()
                .mapToObj(i -> errors(templates.get(i), trials.get(i)))
                .toList();
        for (int i = 0; i < results.size(); i++) {
            if (loss(results.get(i), trials.get(i)) < loss(errors, current)) {
                template = templates.get(i);
                current = trials.get(i);
                errors = results.get(i);
            }
        }
    }

    private double loss(double[] logErrors, double[] logarithms) {
        double loss = 0;
        for (double error : logErrors) {
            loss += Math.abs(error) <= OUTLIER ? error * error : OUTLIER * (2 * Math.abs(error) - OUTLIER);
        }
        for (int j = 0; j < prior.length; j++) {
            loss += PRIOR_WEIGHT * logErrors.length * (logarithms[j] - prior[j]) * (logarithms[j] - prior[j]);
        }
        return loss;
    }

    /** The logarithm of predicted over measured; 0 for a run that fails, as it does on every machine. */
    private double[] errors(Machine shape, double[] logarithms) {
        Machine machine = MachineShape.machine(shape, logarithms);
        Model trial = model.on(machine);
        double[] result = new double[sample.size() + pingPongs.size()];
        int i = 0;
        for (Observation observation : sample) {
            double ratio = trial.uncorrectedMicros(observation.run()) / observation.micros();
            result[i++] = Double.isNaN(ratio) ? 0 : Math.log(ratio);
        }
        for (PingPongTime pingPong : pingPongs) {
            result[i++] = Math.log(pingPongMicros(machine, pingPong) / pingPong.micros());
        }
        long total = 1L + (long) STEPS * (prior.length + DAMPINGS.length) + 4L * EAGER_LIMITS.length;
        progress.accept((double) evaluations.incrementAndGet() / total);
        return result;
    }

    static double pingPongMicros(Machine machine, PingPongTime pingPong) {
        return Math.max(1, Simulator.pingPongNanos(machine, pingPong.betweenNodes(), pingPong.bytes())) / 1000;
    }
}
