package org.collsim.sim.time;

import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import org.collsim.mpi.Outcome;

/**
 * How long a call is predicted to take. Each rank's time runs from its own entry to its own return.
 *
 * @param outcome how the call ends; the times are 0 unless it {@link #completes()}
 * @param finishNanos the slowest rank's time
 * @param meanNanos the mean over ranks, which is what OSU prints
 * @param messages the sends of all ranks, without the headers of a rendezvous
 * @param extrapolated whether the rest of a long loop was worked out from its steady state, and not simulated
 */
public record Prediction(
        Outcome outcome, long finishNanos, long meanNanos, long messages, long bytes, boolean extrapolated) {
    public Prediction(Outcome outcome, long finishNanos, long meanNanos, long messages, long bytes) {
        this(outcome, finishNanos, meanNanos, messages, bytes, false);
    }

    /** Whether all ranks return, with the right result or a wrong one. */
    public boolean completes() {
        return outcome == OK || outcome == WRONG;
    }

    public Prediction withOutcome(Outcome other) {
        return other == OK || other == WRONG
                ? new Prediction(other, finishNanos, meanNanos, messages, bytes, extrapolated)
                : new Prediction(other, 0, 0, messages, bytes);
    }
}
