package org.collsim.tune;

import java.util.Map;
import org.collsim.tune.timings.Candidate;
import org.collsim.tune.timings.Cell;

/**
 * A cell of measured or estimated times. All cells of one collective and rank count have the same basis.
 *
 * @param handicaps how much more a candidate loses against the default on the slowest rank than its times show, as a
 *     logarithm; see {@link SlowestRank}
 */
record Evidence(Cell cell, Basis basis, Map<Candidate, Double> handicaps) {
    Evidence(Cell cell, Basis basis) {
        this(cell, basis, Map.of());
    }
}
