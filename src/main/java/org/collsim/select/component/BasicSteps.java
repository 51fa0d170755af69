package org.collsim.select.component;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.SelectionTrait;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;

/** Which algorithm basic runs. */
final class BasicSteps {
    private BasicSteps() {}

    static Decision compile(Configuration configuration, Collective collective, Selection.Elsewhere basic) {
        // For these, basic calls the very function that is tuned's algorithm 1.
        boolean shared = collective == Collective.SCAN
                || collective == Collective.EXSCAN
                || (collective == Collective.REDUCE_SCATTER_BLOCK
                        && configuration.release().has(SelectionTrait.HAS_REDUCE_SCATTER_BLOCK));
        return new Decision.Leaf(
                shared ? basic.running(Choice.of(TunedAlgorithm.of(collective).get(0))) : basic);
    }
}
