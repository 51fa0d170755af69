package org.collsim.check;

import java.util.Optional;
import java.util.Set;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Trials;
import org.collsim.sim.verify.Verdict;

/**
 * The smallest call that shows a finding, with the configuration as it is.
 *
 * @param executed whether collsim ran the call's messages to confirm it; a very large one rests on the catalogue
 */
public record Witness(Call call, Outcome outcome, boolean executed) {
    /** Empty if the call does not fail. */
    public static Optional<Witness> of(Selector selector, Prognosis prognosis) {
        boolean showable =
                prognosis.trouble().filter(Prognosis.Trouble::eludesExecution).isEmpty();
        Optional<Verdict> run = showable ? Trials.run(selector, prognosis) : Optional.empty();
        return run
                .map(verdict -> Set.of(verdict.outcome()))
                .orElseGet(() ->
                        prognosis.trouble().map(Prognosis.Trouble::outcomes).orElse(Set.of()))
                .stream()
                .filter(Outcome::isFailure)
                .findFirst()
                .map(outcome -> new Witness(prognosis.call(), outcome, run.isPresent()));
    }
}
