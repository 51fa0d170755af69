package org.collsim.autotune;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;

/**
 * The share of a program's wall time that a tuning saves, with its 95% confidence interval.
 *
 * @param secondsWithout of each run; it was made next to the run with the same index in {@code secondsWith}
 */
public record MeasuredGain(
        double share, double low, double high, List<Double> secondsWithout, List<Double> secondsWith) {
    /** A smaller gain is not worth a change of settings. */
    private static final double LEAST_SHARE = 0.01;

    /** By Student's t on the logarithms of the pairs' ratios. It takes two pairs or more. */
    public static MeasuredGain of(List<Double> without, List<Double> with) {
        double[] logs = IntStream.range(0, with.size())
                .mapToDouble(i -> Math.log(with.get(i) / without.get(i)))
                .toArray();
        double mean = StatUtils.mean(logs);
        double margin = new TDistribution(logs.length - 1.0).inverseCumulativeProbability(0.975)
                * Math.sqrt(StatUtils.variance(logs) / logs.length);
        return new MeasuredGain(
                -Math.expm1(mean), -Math.expm1(mean + margin), -Math.expm1(mean - margin), without, with);
    }

    public boolean isClear() {
        return low > 0 && share >= LEAST_SHARE;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%.1f%% of the run time (95%% confidence: %.1f%% to %.1f%%)",
                100 * share,
                100 * low,
                100 * high);
    }
}
