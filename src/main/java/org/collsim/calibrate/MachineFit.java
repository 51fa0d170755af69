package org.collsim.calibrate;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.collsim.io.ProgressListener;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;
import org.collsim.timings.Measurements.PingPongTime;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.util.MathArrays;

/**
 * Fits a machine's costs so that simulated times match measured ones in ratio: damped Gauss-Newton steps on a robust
 * loss, with a search for the eager limits in between. What the timings do not determine stays where it started.
 */
public final class MachineFit {
    private static final int STEPS = 4;

    /** Slopes cost an evaluation for each unknown, so they serve several moves. */
    private static final int MOVES_PER_STEP = 3;

    /** An error that all algorithms of a cell share changes no choice, so it counts for this much. */
    private static final double LEVEL = 0.5;

    /** Log errors beyond this count linearly, so that an algorithm that the model misses cannot drag the rest. */
    private static final double OUTLIER = 0.2;

    /** The pull towards the starting machine, for each measurement, so that it never outweighs a few of them. */
    private static final double PRIOR_WEIGHT = 1e-5;

    /** Times are whole nanoseconds and change in jumps, so derivatives need a wide step. */
    private static final double DERIVATIVE_STEP = 0.15;

    private static final double NO_SLOPE = 0.003;
    private static final double MAX_STEP = 1.5;
    private static final double[] DAMPINGS = {0.05, 2};
    private static final double MAX_CAUTION = 100;
    private static final long[] EAGER_LIMITS = {200, 968, 2000, 4040, 8100, 12232, 16300, 32700, 65480, 262_000};

    /** UCX's defaults: a handshake from about 8 KiB, but for a blocking send only from 256 KiB. */
    private static final long[] UCX_LIMITS = {8100, 262_000};

    private final Sample sample;
    private final List<PingPongTime> pingPongs;
    private final double[] prior;

    /** By unknown, the errors that did not move with it, and are not worked out again until a limit changes. */
    private final BitSet[] unmoved;

    private Machine template;
    private double[] current;
    private double[] errors;

    /** Scales the dampings: it grows when the bolder move fails, and shrinks when that wins. */
    private double caution = 1;

    private MachineFit(Machine start, Sample sample, List<PingPongTime> pingPongs) {
        this.sample = sample;
        this.pingPongs = pingPongs;
        template = start;
        prior = MachineShape.logarithms(template);
        unmoved = new BitSet[prior.length];
        Arrays.setAll(unmoved, unknown -> new BitSet());
        current = sample.crowdsANode() ? MachineShape.withScarceMemory(prior) : prior;
        errors = errors(template, current, new BitSet());
    }

    /** The starting model's machine with fitted costs and no corrections. The result is the same on every run. */
    public static Machine fit(
            Predictor start, List<Observation> observations, List<PingPongTime> pingPongs, ProgressListener progress) {
        Machine machine = MachineShape.contended(
                start.machine(),
                observations.stream()
                        .anyMatch(each -> each.run().call().layout().ranksPerNode() != 1),
                observations.stream().anyMatch(each -> start.spansNodes(each.cell())));
        Sample sample = new Sample(start, observations);
        List<PingPongTime> some = Sample.thinned(pingPongs);
        ProgressListener fitting = progress.phase("fitting");
        // A limit and the costs on its two sides hold each other in place, so the fit sets out from several.
        List<Machine> starts = new ArrayList<>(List.of(machine));
        if (observations.isEmpty()) {
            for (long limit : EAGER_LIMITS) {
                Machine other = machine;
                for (PingPongTime time : some) {
                    other = withLimits(other, time.betweenNodes(), limit, 0);
                }
                starts.add(other);
            }
        } else {
            starts.add(withLimits(
                    withLimits(machine, false, UCX_LIMITS[0], UCX_LIMITS[1]), true, UCX_LIMITS[0], UCX_LIMITS[1]));
        }
        int race = observations.isEmpty() ? STEPS : 1;
        MachineFit best = starts.stream()
                .map(each -> new MachineFit(each, sample, some).run(0, race, ProgressListener.SILENT))
                .min(comparingDouble(fit -> fit.loss(fit.errors, fit.current)))
                .orElseThrow()
                .run(race, STEPS, fitting);
        return MachineShape.machine(best.template, best.current);
    }

    private MachineFit run(int from, int to, ProgressListener progress) {
        for (int step = from; step < to; step++) {
            progress.accept((double) step / STEPS);
            if (step == STEPS / 2 || (step == STEPS - 1 && sample.size() == 0)) {
                chooseEagerLimits(false);
                chooseEagerLimits(true);
            }
            descend();
        }
        return this;
    }

    private void descend() {
        double[][] moved = IntStream.range(0, current.length)
                .parallel()
                .mapToObj(this::slopes)
                .toArray(double[][]::new);
        for (int move = 0; move < MOVES_PER_STEP; move++) {
            List<double[]> trials = changes(moved);
            for (double[] next : trials) {
                Arrays.setAll(next, j -> current[j] + Math.clamp(next[j], -MAX_STEP, MAX_STEP));
            }
            int best = keepBest(Collections.nCopies(trials.size(), template), trials);
            caution *= best < 0 ? 30 : best == 0 ? 0.3 : 2;
            caution = Math.min(caution, MAX_CAUTION);
        }
    }

    private double[] slopes(int unknown) {
        if (Double.isInfinite(current[unknown])) {
            return new double[errors.length];
        }
        double[] nudged = current.clone();
        nudged[unknown] += DERIVATIVE_STEP;
        double[] slopes = errors(template, nudged, unmoved[unknown]);
        for (int i = 0; i < slopes.length; i++) {
            slopes[i] = (slopes[i] - errors[i]) / DERIVATIVE_STEP;
            unmoved[unknown].set(i, Math.abs(slopes[i]) < NO_SLOPE);
        }
        return sample.contrasts(slopes, LEVEL);
    }

    /** Solves the weighted, linearised problem with each unknown's prior, once for each damping. */
    private List<double[]> changes(double[][] slopes) {
        double[] residuals = sample.contrasts(errors, LEVEL);
        double[] weights = Arrays.stream(residuals)
                .map(error -> OUTLIER / Math.max(OUTLIER, Math.abs(error)))
                .toArray();
        RealMatrix weighted = MatrixUtils.createRealMatrix(Arrays.stream(slopes)
                .map(row -> MathArrays.ebeMultiply(row, weights))
                .toArray(double[][]::new));
        RealMatrix normal =
                weighted.multiply(MatrixUtils.createRealMatrix(slopes).transpose());
        double pull = PRIOR_WEIGHT * errors.length;
        RealVector targets = MatrixUtils.createRealVector(drift(current))
                .mapMultiply(-pull)
                .subtract(MatrixUtils.createRealVector(weighted.operate(residuals)));
        RealMatrix identity = MatrixUtils.createRealIdentityMatrix(current.length);
        return Arrays.stream(DAMPINGS)
                .mapToObj(damping -> new QRDecomposition(normal.add(identity.scalarMultiply(pull + caution * damping)))
                        .getSolver()
                        .solve(targets)
                        .toArray())
                .toList();
    }

    private double[] drift(double[] logarithms) {
        return IntStream.range(0, prior.length)
                .mapToDouble(j -> Double.isInfinite(prior[j]) ? 0 : logarithms[j] - prior[j])
                .toArray();
    }

    private void chooseEagerLimits(boolean betweenNodes) {
        for (boolean blocking : new boolean[] {false, true}) {
            Link link = betweenNodes ? template.betweenNodes() : template.withinNode();
            // A ping-pong makes blocking sends only, so it cannot tell the two limits apart.
            List<Machine> templates = Arrays.stream(EAGER_LIMITS)
                    .filter(limit -> !blocking || (limit >= link.eagerLimitBytes() && sample.size() > 0))
                    .mapToObj(limit -> blocking
                            ? withLimits(template, betweenNodes, link.eagerLimitBytes(), limit)
                            : withLimits(template, betweenNodes, limit, link.blockingEagerLimitBytes()))
                    .toList();
            if (keepBest(templates, Collections.nCopies(templates.size(), current)) >= 0) {
                Arrays.stream(unmoved).forEach(BitSet::clear);
            }
        }
    }

    private static Machine withLimits(Machine machine, boolean betweenNodes, long bytes, long blockingBytes) {
        return betweenNodes
                ? machine.withLinks(machine.withinNode(), machine.betweenNodes().withEagerLimits(bytes, blockingBytes))
                : machine.withLinks(machine.withinNode().withEagerLimits(bytes, blockingBytes), machine.betweenNodes());
    }

    /** Moves to the best trial and returns its index, or -1 if none is an improvement. */
    private int keepBest(List<Machine> templates, List<double[]> trials) {
        List<double[]> results = IntStream.range(0, trials.size())
                .parallel()
                .mapToObj(i -> errors(templates.get(i), trials.get(i), new BitSet()))
                .toList();
        int best = -1;
        for (int i = 0; i < results.size(); i++) {
            if (loss(results.get(i), trials.get(i)) < loss(errors, current)) {
                template = templates.get(i);
                current = trials.get(i);
                errors = results.get(i);
                best = i;
            }
        }
        return best;
    }

    private double loss(double[] logErrors, double[] logarithms) {
        double loss = 0;
        for (double error : sample.contrasts(logErrors, LEVEL)) {
            loss += Math.abs(error) <= OUTLIER ? error * error : OUTLIER * (2 * Math.abs(error) - OUTLIER);
        }
        for (double drift : drift(logarithms)) {
            loss += PRIOR_WEIGHT * logErrors.length * drift * drift;
        }
        return loss;
    }

    /** The logarithms of predicted over measured: of the sample, then of the ping-pongs. */
    private double[] errors(Machine shape, double[] logarithms, BitSet unchanged) {
        Machine machine = MachineShape.machine(shape, logarithms);
        double[] result = new double[sample.size() + pingPongs.size()];
        for (int i = 0; i < result.length; i++) {
            if (unchanged.get(i)) {
                result[i] = errors[i];
            } else if (i < sample.size()) {
                result[i] = sample.logError(i, machine);
            } else {
                PingPongTime pingPong = pingPongs.get(i - sample.size());
                result[i] = Math.log(pingPongMicros(machine, pingPong) / pingPong.micros());
            }
        }
        return result;
    }

    static double pingPongMicros(Machine machine, PingPongTime pingPong) {
        return Math.max(1, Simulator.pingPongNanos(machine, pingPong.betweenNodes(), pingPong.bytes())) / 1000;
    }
}
