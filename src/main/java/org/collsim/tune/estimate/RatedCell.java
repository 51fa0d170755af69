package org.collsim.tune.estimate;

import java.util.Map;
import org.collsim.tune.Basis;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * A cell of measured or estimated times. All cells of one collective and rank count have the same basis.
 *
 * @param handicaps how much more a candidate loses against the default on the slowest rank than its times show, as a
 *     logarithm; see {@link SlowestRank}
 */
public record RatedCell(TimedCell cell, Basis basis, Map<TimedChoice, Double> handicaps) {
    public RatedCell(TimedCell cell, Basis basis) {
        this(cell, basis, Map.of());
    }
}
