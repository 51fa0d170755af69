package org.collsim.score;

import org.collsim.timings.TimedCell;

/**
 * What a configuration costs in one cell.
 *
 * @param selected the algorithm or component that gets the call
 * @param micros the median of what is selected; the cell's slowest if that was not timed, or fails
 * @param untunedMicros the same without the rule file; equal to {@code micros} if that was not timed
 */
public record CellScore(
        TimedCell cell, String selected, Status status, double micros, double untunedMicros, boolean untunedIsTimed) {

    /** Whether {@code micros} is a measurement. */
    public enum Status {
        TIMED,
        UNTIMED,
        FAILS,
        /** Not timed, and the same without the file, as where han runs. No mean counts such a cell. */
        UNKNOWN
    }

    /** The time over that of the fastest candidate. */
    public double slowDown() {
        return micros / cell.fastestMicros();
    }

    public double untunedSlowDown() {
        return untunedMicros / cell.fastestMicros();
    }
}
