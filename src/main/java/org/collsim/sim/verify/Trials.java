package org.collsim.sim.verify;

import java.util.Optional;
import java.util.Set;
import org.collsim.mpi.Outcome;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;

/** Executes a call if that takes no noticeable time. */
public final class Trials {
    private static final int MAX_RANKS = 1 << 14;
    private static final long MAX_MESSAGES = 300_000;

    private Trials() {}

    /** Empty if the call is too large, or reaches what collsim does not model. */
    public static Optional<Verdict> run(Selector selector, Prognosis prognosis) {
        if (prognosis.call().commSize() > MAX_RANKS || prognosis.unmodelled().isPresent()) {
            return Optional.empty();
        }
        Execution execution = Execution.of(selector.release(), prognosis);
        return execution.estimatedMessages() > MAX_MESSAGES
                        || Verifier.pastLimit(execution).isPresent()
                ? Optional.empty()
                : Optional.of(Verifier.verify(execution, EagerLimits.of(selector.configuration())));
    }

    /** The run that settles a call, if the catalogue alone cannot tell how it ends. */
    public static Optional<Verdict> settle(Selector selector, Prognosis prognosis) {
        return prognosis.settled() ? Optional.empty() : run(selector, prognosis);
    }

    /** Every way in which a call may end. */
    public static Set<Outcome> outcomes(Selector selector, Prognosis prognosis) {
        return settle(selector, prognosis).map(Verdict::possible).orElseGet(prognosis::outcomes);
    }
}
