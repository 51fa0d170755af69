package org.collsim.plan;

import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.estimate.RankCounts;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Metric;

/**
 * What a campaign is for. Start with {@link #on} and refine it with the {@code with} methods.
 *
 * @param scope the collectives, what {@code tune} will assume, and an application's calls if only those are to be timed
 * @param ranks the rank counts; with a profile, empty for its own
 * @param variants whether other segment sizes and fan-outs than the default ones are timed too
 * @param machine what is expected of the cluster until it has been measured
 */
public record PlanOptions(
        Scope scope,
        List<Integer> ranks,
        long maxBytes,
        Suite suite,
        boolean variants,
        Metric metric,
        Machine machine) {
    static final long MAX_BYTES = 1 << 30;

    public PlanOptions {
        ranks = RankCounts.checked(ranks);
        if (maxBytes < Float.BYTES || maxBytes > MAX_BYTES) {
            throw new InputException("the largest size is from 4 B to 1 GiB, not " + Sizes.format(maxBytes));
        }
    }

    /** Every collective and variant up to 1 MiB, with OSU. */
    public static PlanOptions on(List<Integer> ranks) {
        return new PlanOptions(Scope.ALL, ranks, 1 << 20, Suite.OSU, true, Metric.SLOWEST, MachineFile.standard());
    }

    public PlanOptions withScope(Scope other) {
        return new PlanOptions(other, ranks, maxBytes, suite, variants, metric, machine);
    }

    public PlanOptions withMaxBytes(long bytes) {
        return new PlanOptions(scope, ranks, bytes, suite, variants, metric, machine);
    }

    public PlanOptions withSuite(Suite other) {
        return new PlanOptions(scope, ranks, maxBytes, other, variants, metric, machine);
    }

    public PlanOptions withoutVariants() {
        return new PlanOptions(scope, ranks, maxBytes, suite, false, metric, machine);
    }

    public PlanOptions withMetric(Metric wanted) {
        return new PlanOptions(scope, ranks, maxBytes, suite, variants, wanted, machine);
    }
}
