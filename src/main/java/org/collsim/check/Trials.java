package org.collsim.check;

import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.UnmodelledComponent;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier;

/** Executes a call if that takes no noticeable time. */
public final class Trials {
    private static final int MAX_RANKS = 1 << 14;
    private static final long MAX_MESSAGES = 300_000;

    private Trials() {}

    /** Empty if the call is too large, or a component that collsim does not model serves it. */
    public static Optional<Verdict> run(Selector selector, Call call) {
        if (call.commSize() > MAX_RANKS) {
            return Optional.empty();
        }
        try {
            Execution execution = Execution.of(selector, call);
            return execution.estimatedMessages() > MAX_MESSAGES
                            || Verifier.pastLimit(execution).isPresent()
                    ? Optional.empty()
                    : Optional.of(Verifier.verify(execution, EagerLimits.of(selector.configuration())));
        } catch (UnmodelledComponent e) {
            return Optional.empty();
        }
    }
}
