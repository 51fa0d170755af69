package org.collsim.tune.search;

import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.timings.TimedCell;
import org.collsim.tune.Tuning.Basis;

/** A cell that rules are to serve. It has times only if it was measured itself.
 *
 * @param weight how many cells it counts for
 * @param call the cell's own, kept because the search asks for it often and it is costly to build
 */
record Target(TimedCell cell, Basis basis, double weight, Call call) {
    Target(TimedCell cell, Basis basis, double weight) {
        this(cell, basis, weight, cell.call());
    }

    Collective collective() {
        return cell.collective();
    }
}
