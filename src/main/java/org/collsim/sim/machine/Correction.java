package org.collsim.sim.machine;

import java.util.Comparator;
import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/**
 * A factor by which one algorithm's simulated time is multiplied, for what the model misses. As in a rule file, the
 * entries with the largest {@code fromRanks} that a call reaches apply, and of those the one with the largest
 * {@code fromBytes}; a call below them all takes the smallest.
 *
 * @param algorithm tuned's id
 * @param fromBytes count times type size
 */
public record Correction(Collective collective, int algorithm, int fromRanks, long fromBytes, double factor) {
    public Correction {
        Fields.atLeast("algorithm", algorithm, 1);
        Fields.atLeast("from_ranks", fromRanks, 0);
        Fields.atLeast("from_bytes", fromBytes, 0);
        if (!(factor >= 1e-6 && factor <= 1e6)) {
            throw new Fields.RangeException("factor", "must be from 0.000001 to 1000000, but is " + factor);
        }
    }

    static double factor(List<Correction> corrections, Call call, int algorithm) {
        return corrections.stream()
                .filter(entry -> entry.collective == call.collective() && entry.algorithm == algorithm)
                .max(Comparator.comparingLong((Correction entry) -> nearness(entry.fromRanks, call.commSize()))
                        .thenComparingLong(entry -> nearness(entry.fromBytes, call.blockBytes())))
                .map(Correction::factor)
                .orElse(1.0);
    }

    /** Orders thresholds: those reached, the higher the better, above those not reached, the lower the better. */
    private static long nearness(long threshold, long value) {
        return threshold <= value ? threshold : -threshold;
    }
}
