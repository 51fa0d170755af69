package org.collsim.sim.time;

import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Outcome;
import org.collsim.select.Selection;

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
        return prediction.isPresent() && prediction.get().outcome() == Outcome.OK;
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
