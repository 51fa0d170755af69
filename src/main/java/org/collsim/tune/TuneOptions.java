package org.collsim.tune;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.estimate.RankCounts;
import org.collsim.io.InputException;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.sim.machine.Machine;
import org.collsim.timings.Metric;

/**
 * What to ask of the tuner. Start with {@link #SAFE} and refine it with the {@code with} methods.
 *
 * @param scope what the programs never do, the collectives to tune, and an application's calls if only those count
 * @param ranks unmeasured rank counts to serve as well
 * @param machine the model for those; without one, it is calibrated from the timings when it is needed
 * @param metric {@code MEAN} if the mean over ranks is all that matters; else no rule may hurt the slowest rank
 * @param price what a rule must gain to be written, as a sum of logarithms of speed-ups: 0.1 is about 10% in one cell
 */
public record TuneOptions(
        Scope scope, List<Integer> ranks, Optional<Machine> machine, double price, int maxRules, Metric metric) {
    public static final TuneOptions SAFE =
            new TuneOptions(Scope.ALL, List.of(), Optional.empty(), 0.07, Integer.MAX_VALUE, Metric.SLOWEST);

    public TuneOptions {
        ranks = RankCounts.checked(ranks);
        if (!(price >= 0 && price <= 1e6)) {
            throw new InputException("the price of a rule is from 0 to 1000000, not " + price);
        }
        if (maxRules < 0) {
            throw new InputException("the number of rules cannot be negative");
        }
    }

    public Set<Assumption> assumed() {
        return scope.assumed();
    }

    public TuneOptions withAssumed(Set<Assumption> promises) {
        return new TuneOptions(scope.assuming(promises), ranks, machine, price, maxRules, metric);
    }

    public TuneOptions withRanks(List<Integer> unmeasured) {
        return new TuneOptions(scope, unmeasured, machine, price, maxRules, metric);
    }

    public TuneOptions withMachine(Machine model) {
        return new TuneOptions(scope, ranks, Optional.of(model), price, maxRules, metric);
    }

    public TuneOptions withPrice(double perRule) {
        return new TuneOptions(scope, ranks, machine, perRule, maxRules, metric);
    }

    public TuneOptions withMaxRules(int limit) {
        return new TuneOptions(scope, ranks, machine, price, limit, metric);
    }

    public TuneOptions withMetric(Metric wanted) {
        return new TuneOptions(scope, ranks, machine, price, maxRules, wanted);
    }

    public TuneOptions withScope(Scope workload) {
        return new TuneOptions(workload, ranks, machine, price, maxRules, metric);
    }

    public TuneOptions withCollectives(Set<Collective> only) {
        return withScope(scope.withCollectives(only));
    }
}
