package org.collsim.tune;

import org.collsim.tune.timings.Cell;

/**
 * What a configuration costs in one cell.
 *
 * @param selected the algorithm or component that gets the call
 * @param micros the median of what is selected; the cell's slowest if that was not timed, or fails
 * @param untunedMicros the same without the rule file
 */
public record CellScore(Cell cell, String selected, Status status, double micros, double untunedMicros) {

    /** Whether {@code micros} is a measurement. */
    public enum Status {
        TIMED,
        UNTIMED,
        FAILS
    }

    /** The time over that of the fastest candidate. */
    public double slowDown() {
        return micros / cell.fastestMicros();
    }

    public double untunedSlowDown() {
        return untunedMicros / cell.fastestMicros();
    }
}
