package org.collsim.report.html;

import java.util.List;

/**
 * Times against size at one number of ranks, in one job and layout.
 *
 * @param metric whose time it is, in words
 * @param verdicts what the selection costs at each size
 */
record Sweep(String label, String metric, List<Curve> curves, List<Verdict> verdicts) {
    /** @param id the algorithm's; 0 for the default */
    record Curve(String name, int id, boolean predicted, List<Point> points) {}

    record Point(long bytes, double micros) {}

    /**
     * @param micros the selected algorithm's time; 0 if it fails or has none
     * @param slowDown that time over the fastest one's
     */
    record Verdict(
            long bytes,
            boolean predicted,
            String selected,
            boolean fails,
            double micros,
            double slowDown,
            String fastest) {}
}
