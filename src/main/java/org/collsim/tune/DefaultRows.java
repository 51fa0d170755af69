package org.collsim.tune;

import java.util.List;
import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.tune.timings.Candidate;
import org.collsim.tune.timings.Cell;

/**
 * Whether the rows of algorithm 0 may stand in where the algorithm that the release picks was not timed. They may not
 * if they come from another release's fixed decision.
 *
 * @param untouched selects as the runs of the default did
 */
record DefaultRows(Pricing untouched, boolean areForeign) {
    /** Noise rarely puts two timings of one algorithm this far apart while a third candidate matches. */
    private static final double APART = Math.log(1.3);

    private static final double MATCHING = Math.log(1.05);

    /** The rows are foreign if more than one cell in this many looks like another algorithm. */
    private static final int ONE_IN = 15;

    static DefaultRows judge(Configuration configuration, List<Evidence> evidence) {
        Release release = configuration.release();
        Pricing untouched = new Pricing(Configuration.of(release).withLayout(configuration.layout()));
        int compared = 0;
        int foreign = 0;
        for (Evidence each : evidence) {
            Cell cell = each.cell();
            Optional<Candidate> picked = untouched.picked(cell, cell.call());
            if (each.basis() == Basis.MEASURED
                    && picked.isPresent()
                    && cell.times().containsKey(Candidate.DEFAULT)) {
                compared++;
                boolean apart = distance(cell, picked.get()) > APART
                        && !cell.timesOf(picked.get()).overlaps(cell.timesOf(Candidate.DEFAULT));
                foreign += apart && hasMatch(cell) ? 1 : 0;
            }
        }
        return new DefaultRows(untouched, foreign * ONE_IN > compared);
    }

    /** The cell's rows of algorithm 0, if they tell what tuned's own decision costs; han's do not. */
    Optional<Candidate> of(Cell cell) {
        Call call = cell.call();
        return areForeign || Han.takes(untouched.select(cell, call)) ? Optional.empty() : Pricing.defaultRows(cell);
    }

    private static boolean hasMatch(Cell cell) {
        for (Candidate candidate : cell.times().keySet()) {
            if (!candidate.isDefault() && distance(cell, candidate) < MATCHING) {
                return true;
            }
        }
        return false;
    }

    private static double distance(Cell cell, Candidate candidate) {
        return Math.abs(Math.log(cell.medianMicros(candidate) / cell.medianMicros(Candidate.DEFAULT)));
    }
}
