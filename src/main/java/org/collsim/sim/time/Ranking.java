package org.collsim.sim.time;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.collsim.mpi.Call;

/**
 * Algorithms for one call by predicted time.
 *
 * @param candidates those that work, by their slowest rank; then those that fail; then those skipped
 * @param otherComponent why Open MPI would not leave all of this call to tuned, although it is timed as if it did
 */
public record Ranking(Call call, List<Candidate> candidates, Optional<String> otherComponent) {
    private static final Comparator<Candidate> ORDER = Comparator.comparingInt((Candidate candidate) ->
                    candidate.works() ? 0 : candidate.prediction().isPresent() ? 1 : 2)
            .thenComparingLong(
                    candidate -> candidate.times().map(Prediction::finishNanos).orElse(Long.MAX_VALUE))
            .thenComparing(candidate -> !candidate.selected())
            .thenComparing(candidate -> !candidate.choice().equals(candidate.executed()));

    public Ranking {
        candidates = candidates.stream().sorted(ORDER).toList();
    }

    /** The one that Open MPI selects, or else the first: what a report is about. */
    public Candidate subject() {
        return candidates.stream().filter(Candidate::selected).findFirst().orElse(candidates.get(0));
    }

    /** The fastest that works. */
    public Optional<Candidate> best() {
        return Optional.of(candidates.get(0)).filter(Candidate::works);
    }

    /** A working candidate's time over the best one's. */
    public OptionalDouble slowdown(Candidate candidate) {
        if (!candidate.works()) {
            return OptionalDouble.empty();
        }
        long nanos = candidate.prediction().orElseThrow().finishNanos();
        long bestNanos = candidates.get(0).prediction().orElseThrow().finishNanos();
        return OptionalDouble.of((double) Math.max(1, nanos) / Math.max(1, bestNanos));
    }
}
