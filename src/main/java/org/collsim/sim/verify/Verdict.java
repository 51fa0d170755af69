package org.collsim.sim.verify;

import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.mpi.Outcome;

/**
 * How a call ended when it was run.
 *
 * @param byRank how each rank ends if errors are returned to it; a rank that never returns hangs
 * @param problems the first of each kind, the gravest first; empty if all is well
 * @param strayMessages sent but never received, so that a later call would take them for its own
 * @param foreseen the ways in which a real run can end if the catalogue knows more than this run shows; else empty
 */
public record Verdict(
        List<Outcome> byRank,
        List<Problem> problems,
        long messages,
        long bytes,
        long strayMessages,
        Set<Outcome> foreseen) {
    /** How the job ends under the default error handler, where the first error stops every rank. */
    public Outcome outcome() {
        Outcome shown = gravest(true);
        return shown == OK
                ? foreseen.stream().filter(Outcome::isFailure).findFirst().orElse(shown)
                : shown;
    }

    /** Every way in which the job may end. */
    public Set<Outcome> possible() {
        return foreseen.isEmpty() ? Set.of(outcome()) : foreseen;
    }

    /** How it ends under {@code MPI_ERRORS_RETURN}, where the others may go on waiting for a rank that had an error. */
    public Outcome outcomeIfErrorsReturn() {
        return gravest(false);
    }

    /** Every way in which some rank fails, or just {@link Outcome#OK}. */
    public Set<Outcome> outcomes() {
        Set<Outcome> outcomes = EnumSet.copyOf(byRank);
        if (outcomes.size() > 1) {
            outcomes.remove(OK);
        }
        return outcomes;
    }

    private Outcome gravest(boolean errorsAreFatal) {
        Set<Outcome> outcomes = outcomes();
        if (outcomes.contains(CRASH) || outcomes.contains(Outcome.UNKNOWN)) {
            return outcomes.contains(CRASH) ? CRASH : Outcome.UNKNOWN;
        }
        if (errorsAreFatal || !outcomes.contains(HANG)) {
            for (Outcome outcome : byRank) {
                if (outcome.isError()) {
                    return outcome;
                }
            }
        }
        return outcomes.contains(HANG) ? HANG : outcomes.contains(WRONG) ? WRONG : OK;
    }
}
