package org.collsim.check.compare;

import static org.collsim.mpi.Outcome.MPI_ERR_ARG;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.release.Release;
import org.collsim.select.Selection;
import org.collsim.select.Selection.OutOfRange;
import org.collsim.select.Selection.Undefined;
import org.jspecify.annotations.Nullable;

/**
 * A selection without its reason, which is equal between releases exactly when a call gets the same.
 *
 * @param choice null if tuned enters no algorithm
 * @param otherwise what happens instead of it, or besides
 */
record SameChoice(@Nullable Choice choice, String otherwise) {
    /** The radix of Bruck's allgather in the releases that take none. */
    private static final int BRUCK_RADIX = 2;

    static SameChoice of(Release release, Selection selection) {
        Selection best = selection.atBest();
        Choice choice =
                best.tunedChoice().map(tuned -> explicit(release, tuned)).orElse(null);
        String otherwise =
                choice != null ? "" : best instanceof OutOfRange ? MPI_ERR_ARG.toString() : best.describe(release);
        return new SameChoice(choice, (selection instanceof Undefined ? "undefined " : "") + otherwise);
    }

    /** A choice with the argument spelt out that its release leaves unsaid. */
    static Choice explicit(Release release, Choice choice) {
        TunedAlgorithm algorithm = choice.algorithm();
        return algorithm == TunedAlgorithm.ALLGATHER_BRUCK && !algorithm.takes(Knob.FANOUT, release)
                ? new Choice(algorithm, BRUCK_RADIX, 0, 0)
                : choice;
    }
}
