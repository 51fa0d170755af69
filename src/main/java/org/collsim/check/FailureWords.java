package org.collsim.check;

import java.util.Optional;
import java.util.Set;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.sim.verify.Verdict;

/** What the checks of failing calls have in common: the order of their calls, their verbs and their witnesses. */
final class FailureWords {
    private static final int BYTES_BITS = 31;

    private FailureWords() {}

    /** Orders calls: those that make a sound witness first, then by ranks, then by bytes. */
    static long size(Call call) {
        long bytes = Math.min(Integer.MAX_VALUE, call.blockBytes());
        return (isSound(call) && (bytes > 0 || call.collective() == Collective.BARRIER) ? 0 : 1L << 62)
                + ((long) call.commSize() << BYTES_BITS)
                + bytes;
    }

    /** Such as {@code allgather of 16 B on 3 ranks aborts with MPI_ERR_ARG}. */
    static String failure(Call call, Set<Outcome> outcomes) {
        String size = call.collective() == Collective.BARRIER ? "" : " of " + Sizes.format(call.blockBytes());
        return (call.commutative() ? "" : "a non-commutative ") + call.collective() + size + " on " + call.commSize()
                + " ranks "
                + Words.list(outcomes.stream().map(FailureWords::verb).toList(), "or");
    }

    /** The call as a witness, if it fails with the configuration as it is. */
    static Optional<Witness> witness(Subject.View view, Call call, Set<Outcome> predicted) {
        if (!view.real || !isSound(call)) {
            return Optional.empty();
        }
        Optional<Outcome> executed = Trials.run(view.selector, call).map(Verdict::outcome);
        Outcome outcome = executed.orElse(predicted.iterator().next());
        return outcome == Outcome.OK ? Optional.empty() : Optional.of(new Witness(call, outcome, executed.isPresent()));
    }

    private static boolean isSound(Call call) {
        return call.commutative() || call.common().recvTypeBytes() >= HazardSearch.NON_COMMUTATIVE_TYPE_BYTES;
    }

    private static String verb(Outcome outcome) {
        return switch (outcome) {
            case OK -> "works";
            case WRONG -> "gives a wrong result";
            case HANG -> "hangs";
            case CRASH -> "crashes";
            default -> "aborts with " + outcome;
        };
    }
}
