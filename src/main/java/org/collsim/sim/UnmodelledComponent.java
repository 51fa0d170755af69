package org.collsim.sim;

import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.select.Selection;

/** A call, or one nested in it, goes to a component whose algorithms collsim does not have. */
public final class UnmodelledComponent extends InputException {
    private static final long serialVersionUID = 1L;

    UnmodelledComponent(Collective collective, Selection.Elsewhere elsewhere) {
        super(
                elsewhere.component() + " runs this " + collective + " (" + elsewhere.reason()
                        + "), and collsim has only tuned's algorithms; to give it to tuned, add --mca coll tuned,basic,libnbc,self");
    }
}
