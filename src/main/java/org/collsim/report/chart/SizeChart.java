package org.collsim.report.chart;

import java.util.List;
import org.collsim.catalogue.SelectedAlgorithm;
import org.jspecify.annotations.Nullable;

/**
 * Times against size at one number of ranks, in one job and layout.
 *
 * @param metric whose time it is, in words
 * @param verdicts what the selection costs at each size
 */
public record SizeChart(String label, String metric, List<TimeCurve> curves, List<Comparison> verdicts) {
    /** @param algorithm null for the runs in which no algorithm was forced */
    public record TimeCurve(
            String name, @Nullable SelectedAlgorithm algorithm, boolean predicted, List<TimePoint> points) {}

    public record TimePoint(long bytes, double micros) {}

    /**
     * @param micros the selected algorithm's time; 0 if it fails or has none
     * @param slowDown that time over the fastest one's
     * @param loss that time over the one without the rule files; 0 if there is no file or no such time
     * @param line of the rule of tuned's that selects it, or 0; likewise {@code hanLine}
     */
    public record Comparison(
            long bytes,
            boolean predicted,
            String selected,
            boolean fails,
            double micros,
            double slowDown,
            double loss,
            String fastest,
            int line,
            int hanLine) {}
}
