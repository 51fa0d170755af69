package org.collsim.tune.chart;

import java.util.List;

/**
 * Times against size at one number of ranks, in one job and layout.
 *
 * @param metric whose time it is, in words
 * @param verdicts what the selection costs at each size
 */
public record SizeChart(String label, String metric, List<TimeCurve> curves, List<Comparison> verdicts) {
    /** @param id the algorithm's; 0 for the default */
    public record TimeCurve(String name, int id, boolean predicted, List<TimePoint> points) {}

    public record TimePoint(long bytes, double micros) {}

    /**
     * @param micros the selected algorithm's time; 0 if it fails or has none
     * @param slowDown that time over the fastest one's
     */
    public record Comparison(
            long bytes,
            boolean predicted,
            String selected,
            boolean fails,
            double micros,
            double slowDown,
            String fastest) {}
}
