package org.collsim.timings;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.hipparchus.stat.StatUtils;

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
        least = StatUtils.min(micros);
        most = StatUtils.max(micros);
        median = StatUtils.percentile(micros, 50);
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

    /** For a mean over ranks, the slowest rank's time divided by that mean; NaN if that was not measured. */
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

    public int repetitions() {
        return micros.length;
    }

    /** The natural logarithm of each repetition. */
    public DoubleStream logs() {
        return Arrays.stream(micros).map(Math::log);
    }
}
