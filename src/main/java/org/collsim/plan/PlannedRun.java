package org.collsim.plan;

import org.collsim.timings.TimedChoice;

/**
 * One start of mpirun, which times the powers of two from one size to another.
 *
 * @param minBytes as OSU counts; 0 for barrier
 * @param seconds predicted
 */
public record PlannedRun(Task task, TimedChoice candidate, long minBytes, long maxBytes, double seconds) {
    /** What a launch is taken to cost before its first message. */
    static final double START_SECONDS = 3;

    /** How often OSU makes a call, its warm-up included. */
    static int iterations(long bytes) {
        return bytes <= 8 << 10 ? 1200 : 110;
    }

    public double nodeSeconds() {
        return task.nodes() * seconds;
    }

    boolean hasAllSizes() {
        return minBytes == task.bytes(0) && maxBytes == task.bytes(task.sizes() - 1);
    }
}
