package org.collsim.tune.timings;

import java.util.Arrays;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** The repetitions of one measurement, in microseconds, in the order in which they were read. */
public final class Times {
    private final double[] micros;
    private final double median;
    private final double least;
    private final double most;
    private final double lag;

    private Times(double[] micros, double lag) {
        this.lag = lag;
        this.micros = micros;
        double[] sorted = micros.clone();
        Arrays.sort(sorted);
        least = sorted[0];
        most = sorted[sorted.length - 1];
        median = sorted[(sorted.length - 1) / 2] / 2 + sorted[sorted.length / 2] / 2;
    }

    /** One or more positive times. */
    public static Times of(double... micros) {
        if (micros.length == 0) {
            throw new IllegalArgumentException("no times");
        }
        return new Times(micros.clone(), Double.NaN);
    }

    /** These means over ranks, from runs that also gave the slowest rank's time. */
    Times withSlowest(Times slowest) {
        return new Times(micros, slowest.median / median);
    }

    /** For a mean over ranks, the slowest rank's time over it; NaN if that was not measured. */
    public double lag() {
        return lag;
    }

    public double medianMicros() {
        return median;
    }

    /** Whether the ranges of the two meet, so that noise alone could explain their difference. */
    public boolean overlaps(Times other) {
        return least <= other.most && other.least <= most;
    }

    /** The variance of the logarithms of the repetitions; NaN for a single one. */
    double logVariance() {
        return micros.length < 2
                ? Double.NaN
                : StatUtils.variance(Arrays.stream(micros).map(Math::log).toArray());
    }

    /** The logarithm of the second repetition over the first; NaN for a single one. */
    public double logMove() {
        return micros.length < 2 ? Double.NaN : Math.log(micros[1] / micros[0]);
    }

    public int repetitions() {
        return micros.length;
    }

    /** For cross-validation: the repetitions in a fold, or those outside it. A single time is never held out. */
    public @Nullable Times split(int fold, int folds, boolean inside) {
        if (micros.length == 1) {
            return inside ? null : this;
        }
        int parts = Math.min(folds, micros.length);
        double[] kept = new double[micros.length];
        int size = 0;
        for (int i = 0; i < micros.length; i++) {
            if ((i % parts == fold % parts) == inside) {
                kept[size++] = micros[i];
            }
        }
        return new Times(Arrays.copyOf(kept, size), lag);
    }
}
