package org.collsim.select.component;

import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;

/** Which algorithm libnbc runs for a non-blocking call. */
final class NbcSteps {
    private NbcSteps() {}

    static Decision compile(Configuration configuration, Collective collective, Selection.Elsewhere libnbc) {
        return new Decision.Leaf(libnbc);
    }
}
