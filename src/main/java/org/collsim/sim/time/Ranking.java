package org.collsim.sim.time;

import static org.collsim.mpi.Outcome.OK;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.select.Selection;

/**
 * Algorithms for one call by predicted time.
 *
 * @param candidates those that work, by their slowest rank; then those that fail; then those skipped
 * @param otherComponent why Open MPI would not leave all of this call to tuned, although tuned's algorithms are timed as if it did
 */
public record Ranking(Call call, List<Candidate> candidates, Optional<String> otherComponent) {
    public Ranking {
        List<Candidate> sorted = new ArrayList<>(candidates);
        sorted.sort(Ranking::compare);
        candidates = List.copyOf(sorted);
    }

    /** Of equals, the selected one comes first, and one that falls back last. */
    private static int compare(Candidate one, Candidate other) {
        return Arrays.compare(sortKey(one), sortKey(other));
    }

    private static long[] sortKey(Candidate candidate) {
        return new long[] {
            candidate.works() ? 0 : candidate.fails() ? 1 : 2,
            candidate.times().isPresent() ? candidate.times().get().finishNanos() : Long.MAX_VALUE,
            candidate.selected() ? 0 : candidate.fallsBack() ? 2 : 1
        };
    }

    /** The one that Open MPI selects, or else the first: what a report is about. */
    public Candidate subject() {
        for (Candidate candidate : candidates) {
            if (candidate.selected()) {
                return candidate;
            }
        }
        return candidates.getFirst();
    }

    /** The fastest that works. */
    public Optional<Candidate> best() {
        return Optional.of(candidates.getFirst()).filter(Candidate::works);
    }

    /** A working candidate's time over the best one's. */
    public OptionalDouble slowdown(Candidate candidate) {
        if (!candidate.works()) {
            return OptionalDouble.empty();
        }
        long nanos = candidate.prediction().orElseThrow().finishNanos();
        long bestNanos = candidates.getFirst().prediction().orElseThrow().finishNanos();
        return OptionalDouble.of((double) Math.max(1, nanos) / Math.max(1, bestNanos));
    }

    /**
     * One algorithm in a {@link Ranking}.
     *
     * @param choice empty for a selection that enters none of tuned's algorithms
     * @param executed what the root runs after the fallbacks
     * @param selected whether Open MPI selects it
     * @param prediction empty if it was skipped
     * @param whySkipped empty text unless it was
     * @param selection the component and the algorithm
     */
    public record Candidate(
            Optional<Choice> choice,
            Optional<Choice> executed,
            boolean selected,
            Optional<Prediction> prediction,
            String whySkipped,
            Selection selection) {

        /** Whether it was timed, and ends with the right result. */
        public boolean works() {
            return prediction.isPresent() && prediction.get().outcome() == OK;
        }

        /** Whether it was run, and does not. */
        public boolean fails() {
            return prediction.isPresent() && prediction.get().outcome().isFailure();
        }

        /** Whether another algorithm runs in its place. */
        public boolean fallsBack() {
            return executed.isPresent() && !executed.equals(choice);
        }

        /** The prediction, if the call returns on all ranks and so has a time. */
        public Optional<Prediction> times() {
            return prediction.filter(Prediction::completes);
        }
    }
}
