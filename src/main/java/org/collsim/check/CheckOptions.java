package org.collsim.check;

import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.mpi.Assumption;

/**
 * What a check may leave out.
 *
 * @param maxRanks the largest communicator that matters
 * @param assumed the kinds of call that the user's programs never make
 * @param ignored findings not to report
 */
public record CheckOptions(int maxRanks, Set<Assumption> assumed, Set<Code> ignored) {
    /** Every legal call on any number of ranks. */
    public static final CheckOptions EVERYTHING = new CheckOptions(Integer.MAX_VALUE, Set.of(), Set.of());

    public CheckOptions {
        if (maxRanks < 2) {
            throw new InputException("the largest number of ranks is at least 2, not " + maxRanks);
        }
        assumed = Set.copyOf(assumed);
        ignored = Set.copyOf(ignored);
    }

    public CheckOptions withMaxRanks(int ranks) {
        return new CheckOptions(ranks, assumed, ignored);
    }

    public CheckOptions assuming(Assumption... assumptions) {
        return new CheckOptions(maxRanks, Set.of(assumptions), ignored);
    }

    public CheckOptions ignoring(Code... codes) {
        return new CheckOptions(maxRanks, assumed, Set.of(codes));
    }
}
