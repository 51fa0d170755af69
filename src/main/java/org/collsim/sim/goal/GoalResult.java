package org.collsim.sim.goal;

import java.util.List;

/**
 * What became of a schedule under the LogGOPS model.
 *
 * @param finishByRank when each rank's processor was last busy, in nanoseconds; meaningless after a deadlock
 * @param stuck what some ranks were left with; empty unless the schedule deadlocks
 */
public record GoalResult(List<Long> finishByRank, long messages, List<String> stuck) {
    public boolean deadlocks() {
        return !stuck.isEmpty();
    }

    /** The slowest rank's time. */
    public long finishNanos() {
        return finishByRank.stream().reduce(0L, Math::max);
    }
}
