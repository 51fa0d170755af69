package org.collsim.check;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Assumption;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;

/**
 * What a check may leave out.
 *
 * @param scope its assumptions and its most ranks hold; all collectives and smaller communicators are checked, as
 *     algorithms and han call them
 * @param ignored findings not to report
 * @param older if there is one, what a check finds in it too is not reported
 */
public record CheckOptions(Scope scope, Set<Code> ignored, Optional<Configuration> older) {
    /** Every legal call on any number of ranks. */
    public static final CheckOptions EVERYTHING = new CheckOptions(Scope.ALL, Set.of());

    public CheckOptions {

        ignored = Set.copyOf(ignored);
    }

    public CheckOptions(Scope scope, Set<Code> ignored) {
        this(scope, ignored, Optional.empty());
    }

    /** Keeps only the findings that are new since that configuration. They are matched by meaning, not by line. */
    public CheckOptions against(Configuration configuration) {
        return new CheckOptions(scope, ignored, Optional.of(configuration));
    }

    public CheckOptions withMaxRanks(int ranks) {
        if (ranks < 2) {
            throw new InputException("the largest number of ranks is at least 2, not " + ranks);
        }
        return new CheckOptions(scope.withRanks(List.of(Interval.upTo(ranks))), ignored, older);
    }

    public CheckOptions assuming(Assumption... assumptions) {
        return new CheckOptions(scope.assuming(Set.of(assumptions)), ignored, older);
    }

    public CheckOptions ignoring(Code... codes) {
        return new CheckOptions(scope, Set.of(codes), older);
    }

    public int maxRanks() {
        return scope.maxRanks();
    }

    public Set<Assumption> assumed() {
        return scope.assumed();
    }
}
