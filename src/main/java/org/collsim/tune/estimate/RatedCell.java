package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.collsim.tune.Basis;
import org.collsim.tune.timings.TimedCell;

/**
 * A cell of measured or estimated times. All cells of one collective and rank count have the same basis.
 *
 * @param weight how many cells it counts for
 * @param inGap whether its size lies between those that were timed; see {@link SizeGaps}
 */
public record RatedCell(TimedCell cell, Basis basis, double weight, boolean inGap) {
    public RatedCell(TimedCell cell, Basis basis) {
        this(cell, basis, 1, false);
    }

    /** The cells that have something to compare, in a list that may be added to. */
    public static List<RatedCell> measured(List<TimedCell> cells) {
        return cells.stream()
                .filter(TimedCell::hasRivals)
                .map(cell -> new RatedCell(cell, Basis.MEASURED))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
