package org.collsim.calibrate;

import java.util.List;
import org.collsim.calibrate.Predictor.Run;

/**
 * One algorithm's costly runs on one job, by ascending size. Between changes of protocol their time is nearly a straight
 * line, so a stretch is simulated at its ends and its middle, and halved only if the middle is off that line.
 */
final class RisingSizes {
    /** How far from the line the middle may be. The costliest runs get more, since the model's own error is larger still. */
    private static final double STRAIGHT = 0.03;

    private static final double ROUGHLY_STRAIGHT = 0.1;
    private static final long COSTLIEST_WORK = 50_000;

    /** A stretch whose sizes differ by a larger factor could hide a whole protocol. */
    private static final int WIDEST = 32;

    private final Predictor model;
    private final List<Run> runs;
    private final double[] micros;
    private final double tolerance;

    private RisingSizes(Predictor model, List<Run> runs) {
        this.model = model;
        this.runs = runs;
        micros = new double[runs.size()];
        tolerance = model.work(runs.getLast()) > COSTLIEST_WORK ? ROUGHLY_STRAIGHT : STRAIGHT;
    }

    /** As {@link Predictor#uncorrectedMicros}. */
    static double[] micros(Predictor model, List<Run> runs) {
        RisingSizes sizes = new RisingSizes(model, runs);
        int last = runs.size() - 1;
        sizes.simulate(0);
        if (last > 0) {
            sizes.simulate(last);
        }
        sizes.fill(0, last);
        return sizes.micros;
    }

    private void fill(int low, int high) {
        if (high - low < 2) {
            return;
        }
        int middle = (low + high) / 2;
        if (Math.abs(micros[high] / micros[low] - 1) <= tolerance) {
            micros[middle] = onLine(low, middle, high);
        } else {
            simulate(middle);
        }
        if (bytes(high) <= WIDEST * bytes(low)
                && Math.abs(onLine(low, middle, high) / micros[middle] - 1) <= tolerance) {
            for (int i = low + 1; i < high; i++) {
                micros[i] = i == middle ? micros[i] : i < middle ? onLine(low, i, middle) : onLine(middle, i, high);
            }
        } else {
            fill(low, middle);
            fill(middle, high);
        }
    }

    private void simulate(int index) {
        micros[index] = model.uncorrectedMicros(runs.get(index));
    }

    private double onLine(int low, int index, int high) {
        return micros[low]
                + (micros[high] - micros[low]) * (bytes(index) - bytes(low)) / Math.max(1, bytes(high) - bytes(low));
    }

    private double bytes(int index) {
        return (double) runs.get(index).call().blockBytes();
    }
}
