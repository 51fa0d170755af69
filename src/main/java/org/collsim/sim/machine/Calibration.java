package org.collsim.sim.machine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.collsim.mpi.Collective;

/**
 * A fitted machine, and its accuracy on measurements that the fit did not see.
 *
 * @param overall empty if there were too few collective timings to hold any out
 * @param pingPongError the median relative error of the held-out point-to-point times
 * @param notes where the model is not to be trusted
 */
public record Calibration(
        Machine machine,
        Optional<Unseen> overall,
        Map<Collective, Unseen> byCollective,
        OptionalDouble pingPongError,
        List<String> notes) {

    /** The accuracy without the per-algorithm corrections, and with them. */
    public record Unseen(Accuracy bare, Accuracy corrected) {}

    /**
     * How well predictions match measurements.
     *
     * @param medianError of |predicted / measured - 1|, over all times
     * @param slowDown the geometric mean, over the cells, of the measured time of the algorithm predicted to be fastest over
     *     that of the fastest
     */
    public record Accuracy(int cells, double medianError, double slowDown) {}
}
