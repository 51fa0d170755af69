package org.collsim.sim.engine;

import static org.collsim.mpi.Outcome.OK;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.collsim.sim.engine.Engine.Watcher;
import org.collsim.sim.time.Prediction;

/**
 * Times a call without most rounds of its long loops. The whole call is run with more and more of them, until each
 * further round adds the same time; the rest are then counted at that rate. What comes before and after the loops, and
 * the filling and draining of a pipeline, are in every such run.
 */
final class SteadyState {
    private static final int LEAST_ROUNDS = 8;

    /** The first run is longer than it must be, and so surer, while that costs no more than this. */
    private static final long CHEAP_MESSAGES = 200_000;

    /** By what share of the result two estimates of it may differ. */
    private static final double TOLERANCE = 0.002;

    /** By what share of it the ranks may drift apart. */
    private static final double SPREAD = 0.007;

    /** A run with so many rounds of the long loops. */
    private static final class Probe implements Watcher {
        /** Later cuts repeat these, in a loop of loops. */
        private static final int WATCHED_CUTS = 4;

        final int rounds;
        final long[] nanos;
        double slowest;
        double mean;
        long messages;
        long bytes;

        private final byte[] cutsPassed;
        private final LongSummaryStatistics[] cuts = new LongSummaryStatistics[WATCHED_CUTS];

        Probe(int rounds, int size) {
            this.rounds = rounds;
            nanos = new long[size];
            cutsPassed = new byte[size];
            Arrays.setAll(cuts, cut -> new LongSummaryStatistics());
        }

        @Override
        public void cut(int rank, long clockNanos) {
            if (cutsPassed[rank] < WATCHED_CUTS) {
                cuts[cutsPassed[rank]++].accept(clockNanos);
            }
        }

        @Override
        public void returned(int rank, long own) {
            nanos[rank] = own;
        }

        /** When the last rank leaves the last loop. */
        double end() {
            return (double) Arrays.stream(cuts)
                    .mapToLong(LongSummaryStatistics::getMax)
                    .max()
                    .orElseThrow();
        }

        /** How long after the first rank the last one leaves a loop. */
        double lag() {
            return Arrays.stream(cuts)
                    .mapToDouble(cut -> cut.getCount() == 0 ? 0 : (double) (cut.getMax() - cut.getMin()))
                    .max()
                    .orElseThrow();
        }
    }

    private final Loops loops;
    private final int length;
    private final int size;
    private final Function<IntUnaryOperator, Engine> engineOf;

    private SteadyState(Loops loops, int length, int size, Function<IntUnaryOperator, Engine> engineOf) {
        this.loops = loops;
        this.length = length;
        this.size = size;
        this.engineOf = engineOf;
    }

    /** Empty if there is no long loop of like rounds, or if it does not settle while most of it is still to come. */
    static Optional<Prediction> predict(
            Loops loops, int size, long messages, Function<IntUnaryOperator, Engine> engineOf) {
        return loops.longest()
                .flatMap(length -> new SteadyState(loops, length, size, engineOf).search(messages / length + 1));
    }

    private Optional<Prediction> search(long messagesPerRound) {
        long mostRounds = Math.min(length / 3, Simulator.MAX_MESSAGES / 8 / messagesPerRound);
        List<Probe> probes = new ArrayList<>();
        long start = Math.max(LEAST_ROUNDS, Math.min(length / 32, CHEAP_MESSAGES / messagesPerRound));
        while (2 * start <= mostRounds && !loops.areAlike(length, skipped(start), skipped(2 * start))) {
            start *= 2;
        }
        for (long rounds = start;
                Math.max(rounds, 2 * start) <= mostRounds;
                rounds = rounds < 2 * start ? rounds + (start + 1) / 2 : 2 * rounds) {
            Optional<Probe> probe = probe(skipped(rounds));
            if (probe.isEmpty()) {
                break;
            }
            probes.add(probe.get());
            if (probes.size() == 3) {
                Optional<Prediction> settled = extrapolate(probes.removeFirst(), probes.getFirst(), probes.get(1));
                if (settled.isPresent()) {
                    return settled;
                }
            }
        }
        return Optional.empty();
    }

    /** An even number, since rounds take turns with two buffers or two neighbours. */
    private int skipped(long rounds) {
        return (int) (length - rounds) & ~1;
    }

    /** Empty if the ranks' loops turn out not to belong together. */
    private Optional<Probe> probe(int skipped) {
        Probe probe = new Probe(length - skipped, size);
        Engine engine = engineOf.apply(loops.cut(length, skipped));
        Prediction prediction = engine.run(probe);
        probe.slowest = (double) prediction.finishNanos();
        probe.mean = (double) prediction.meanNanos();
        probe.messages = prediction.messages();
        probe.bytes = prediction.bytes();
        return prediction.outcome() == OK && engine.matchedAll() ? Optional.of(probe) : Optional.empty();
    }

    private Optional<Prediction> extrapolate(Probe first, Probe second, Probe third) {
        double early = (double) (length - third.rounds) / (second.rounds - first.rounds);
        double late = (double) (length - third.rounds) / (third.rounds - second.rounds);
        double slowestGain = (third.slowest - second.slowest) * late;
        double meanGain = (third.mean - second.mean) * late;
        double mean = third.mean + meanGain;
        double allowed = TOLERANCE * mean;
        double lagGain = (third.lag() - second.lag()) * late;
        double share = (double) third.rounds / (length - third.rounds);
        boolean even = Math.abs((second.mean - first.mean) * early - meanGain) <= allowed;
        // Unless the first rank is in the loop for a while beside the last, a pipeline's stages have not all met.
        boolean full = third.lag() <= meanGain * share / 2;
        // What follows a loop may hide its slowest ranks for now.
        boolean shows = (third.end() - second.end()) * late <= Math.max(slowestGain, meanGain) + allowed;
        // Ranks that run ahead of others build a backlog, which may change everything long after these runs end.
        boolean inStep = Math.abs(lagGain) <= SPREAD * mean;
        if (!even || (!loops.postBursts() && (!full || !shows || !inStep))) {
            return Optional.empty();
        }
        double slowest = third.slowest + Math.max(slowestGain, meanGain);
        // Ranks that stay this close together all end at about the mean, whichever of them is the slowest.
        boolean together = !loops.postBursts()
                && third.lag() + Math.abs(lagGain) <= SPREAD * mean
                && Math.max(slowestGain, (second.slowest - first.slowest) * early) <= meanGain + allowed;
        if (!together) {
            // A delay that is still spreading shows as a rank whose pace changes.
            slowest = 0;
            for (int rank = 0; rank < size; rank++) {
                double gain = (third.nanos[rank] - second.nanos[rank]) * late;
                if (Math.abs((second.nanos[rank] - first.nanos[rank]) * early - gain) > allowed) {
                    return Optional.empty();
                }
                slowest = Math.max(slowest, third.nanos[rank] + gain);
            }
        }
        return Optional.of(new Prediction(
                OK,
                Nanos.of(slowest),
                Nanos.of(mean),
                total(second, second.messages, third, third.messages),
                total(second, second.bytes, third, third.bytes),
                true));
    }

    private long total(Probe shorter, long fewer, Probe longer, long more) {
        BigInteger total = BigInteger.valueOf(more - fewer)
                .multiply(BigInteger.valueOf(length - longer.rounds))
                .divide(BigInteger.valueOf(longer.rounds - shorter.rounds))
                .add(BigInteger.valueOf(more));
        if (total.bitLength() >= Long.SIZE) {
            throw new LimitException(Engine.TOO_MANY_BYTES);
        }
        return total.longValue();
    }
}
