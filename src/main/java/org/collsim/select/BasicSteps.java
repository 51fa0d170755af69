package org.collsim.select;

import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Thresholds.below;

import org.collsim.catalogue.BasicAlgorithm;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.MessageTrait;
import org.collsim.select.Selection.OtherComponent;

/**
 * Which algorithm basic runs.
 *
 * @param linear for most collectives, basic calls the very function that is tuned's algorithm 1
 */
record BasicSteps(OtherComponent basic, SelectedAlgorithm linear, int crossover) {
    private static final long LONG_VECTOR_BYTES = 8 << 20;

    static Decision compile(Configuration configuration, Collective collective, OtherComponent basic) {
        if (configuration.release().has(MessageTrait.OLDER_THAN_MODELLED_MESSAGES)
                && collective.isTunable()
                && collective != SCAN
                && collective != EXSCAN) {
            return new Decision.Leaf(basic);
        }
        SelectedAlgorithm linear = switch (collective) {
            case ALLTOALLW -> BasicAlgorithm.ALLTOALLW_LINEAR;
            case GATHERV -> BasicAlgorithm.GATHERV_LINEAR;
            case SCATTERV -> BasicAlgorithm.SCATTERV_LINEAR;
            default -> Choice.of(TunedAlgorithm.of(collective).getFirst());
        };
        BasicSteps steps = new BasicSteps(
                basic, linear, Math.max(0, new NbcBasicParameters(configuration.parameters()).crossover()));
        return switch (collective) {
            case ALLREDUCE -> steps.only(BasicAlgorithm.ALLREDUCE_NONOVERLAPPING);
            case BARRIER -> steps.byCrossover(BasicAlgorithm.BARRIER_LOG);
            case BCAST -> steps.byCrossover(BasicAlgorithm.BCAST_LOG);
            case REDUCE ->
                new Decision.Fork(
                        Condition.NON_COMMUTATIVE,
                        steps.fixed(linear, "not commutative"),
                        steps.byCrossover(BasicAlgorithm.REDUCE_LOG));
            // What follows when the sum of the counts wraps at 32 bits is not modelled.
            case REDUCE_SCATTER -> Thresholds.totalCountFits(steps.reduceScatter(), new Decision.Leaf(basic));
            default -> steps.only(linear);
        };
    }

    private Decision byCrossover(BasicAlgorithm logarithmic) {
        String limit = " " + crossover + " ranks (" + NbcBasicParameters.CROSSOVER + ")";
        return below(RANKS, crossover + 1L, fixed(linear, "up to" + limit), fixed(logarithmic, "above" + limit));
    }

    private Decision reduceScatter() {
        Decision halving = fixed(BasicAlgorithm.REDUCE_SCATTER_RECURSIVE_HALVING, "under 8 MiB in all, commutative");
        Decision atRoot = fixed(BasicAlgorithm.REDUCE_SCATTER_NON_OVERLAPPING, "from 8 MiB in all, or not commutative");
        return new Decision.Fork(
                Condition.NON_COMMUTATIVE, atRoot, below(TOTAL_BYTES, LONG_VECTOR_BYTES, halving, atRoot));
    }

    private Decision only(SelectedAlgorithm algorithm) {
        return new Decision.Leaf(basic.running(algorithm));
    }

    private Decision fixed(SelectedAlgorithm algorithm, String row) {
        return new Decision.Leaf(basic.running(algorithm, new Origin.Fixed(row)));
    }
}
