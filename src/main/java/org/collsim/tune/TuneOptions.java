package org.collsim.tune;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.mpi.Assumption;
import org.collsim.sim.machine.Machine;

/**
 * What to ask of the tuner. Start with {@link #SAFE} and refine it with the {@code with} methods.
 *
 * @param ranks unmeasured rank counts to serve as well
 * @param machine the model for those; without one, it is calibrated from the timings when it is needed
 * @param price see {@link Settings}; empty to choose it by cross-validation
 */
public record TuneOptions(
        Set<Assumption> assumed, List<Integer> ranks, Optional<Machine> machine, OptionalDouble price, int maxRules) {
    public static final TuneOptions SAFE =
            new TuneOptions(Set.of(), List.of(), Optional.empty(), OptionalDouble.empty(), Integer.MAX_VALUE);

    public TuneOptions {
        assumed = Set.copyOf(assumed);
        ranks = RankCounts.checked(ranks);
        if (price.isPresent() && !(price.getAsDouble() >= 0 && price.getAsDouble() <= 1e6)) {
            throw new InputException("the price of a rule is from 0 to 1000000, not " + price.getAsDouble());
        }
        if (maxRules < 0) {
            throw new InputException("the number of rules cannot be negative");
        }
    }

    public TuneOptions withAssumed(Set<Assumption> promises) {
        return new TuneOptions(promises, ranks, machine, price, maxRules);
    }

    public TuneOptions withRanks(List<Integer> unmeasured) {
        return new TuneOptions(assumed, unmeasured, machine, price, maxRules);
    }

    public TuneOptions withMachine(Machine model) {
        return new TuneOptions(assumed, ranks, Optional.of(model), price, maxRules);
    }

    public TuneOptions withPrice(double perRule) {
        return new TuneOptions(assumed, ranks, machine, OptionalDouble.of(perRule), maxRules);
    }

    public TuneOptions withMaxRules(int limit) {
        return new TuneOptions(assumed, ranks, machine, price, limit);
    }
}
