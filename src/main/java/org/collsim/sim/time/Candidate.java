package org.collsim.sim.time;

import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Outcome;

/**
 * One algorithm in a {@link Ranking}.
 *
 * @param choice empty only for a selection that returns or fails before any algorithm is entered
 * @param executed what the root runs after the fallbacks
 * @param selected whether Open MPI selects it
 * @param prediction empty if it was skipped
 * @param whySkipped empty text unless it was
 */
public record Candidate(
        Optional<Choice> choice,
        Optional<Choice> executed,
        boolean selected,
        Optional<Prediction> prediction,
        String whySkipped) {

    /** Whether it was timed, and ends with the right result. */
    public boolean works() {
        return prediction.isPresent() && prediction.get().outcome() == Outcome.OK;
    }

    /** Whether it was run, and does not. */
    public boolean fails() {
        return prediction.isPresent() && !works();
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
