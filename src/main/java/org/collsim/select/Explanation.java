package org.collsim.select;

import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleFile;
import org.collsim.rules.outline.Mistake;
import org.collsim.rules.outline.Outline;

/**
 * Which algorithm a call gets, why, and how it ends.
 *
 * @param dropCause the mistake to blame, if the rule file does not load
 * @param lookup where the root's size lands in the rule file
 * @param holdsFor the calls around this one that get the same selection for the same reason
 * @param outcomes every way the call may end; {@code UNKNOWN} if it reaches something that is not modelled
 * @param execution what executing the call showed, if the catalogue alone could not tell
 * @param differsAcrossNodes whether the answer rests on the assumption that all ranks share a node
 */
public record Explanation(
        Configuration configuration,
        Prognosis prognosis,
        Optional<Mistake> dropCause,
        Optional<Lookup> lookup,
        Optional<Region> holdsFor,
        Set<Outcome> outcomes,
        Optional<String> execution,
        boolean differsAcrossNodes) {

    /** Explains a call from the catalogue; {@code Collsim.explain} also executes it where that tells more. */
    public static Explanation of(Selector selector, Call call) {
        Configuration configuration = selector.configuration();
        Prognosis prognosis = Prognosis.of(selector, call);
        RuleFile file = configuration.rules().orElse(null);
        return new Explanation(
                configuration,
                prognosis,
                file == null || file.loads()
                        ? Optional.empty()
                        : Outline.of(file).cause(),
                Lookup.of(configuration, call, call.root()),
                regionAround(selector, prognosis),
                prognosis.outcomes(),
                Optional.empty(),
                differsAcrossNodes(selector, prognosis));
    }

    /** The same, with the outcome that executing the call gave. */
    public Explanation withExecution(Set<Outcome> shown, String account) {
        return new Explanation(
                configuration, prognosis, dropCause, lookup, holdsFor, shown, Optional.of(account), differsAcrossNodes);
    }

    public Call call() {
        return prognosis.call();
    }

    /** What tuned selects on the root; empty if it selects nothing. */
    public Optional<Choice> selected() {
        return prognosis.root().selected();
    }

    /** What runs on the root after fallbacks. */
    public Optional<Choice> executed() {
        return prognosis.root().executed();
    }

    /** If the call meets a known fault: which, and which release mends it. */
    public Optional<String> knownFault() {
        return prognosis.knownFault(configuration);
    }

    /** Whether the call is known to be able to abort, hang, crash or give a wrong result. */
    public boolean mayFail() {
        return outcomes.stream().anyMatch(Outcome::isFailure);
    }

    private static Optional<Region> regionAround(Selector selector, Prognosis prognosis) {
        Call call = prognosis.call();
        if (!call.isUniform()
                || !call.counts().isEmpty()
                || call.common().sendCount() != call.common().recvCount()) {
            return Optional.empty();
        }
        return selector.cellOf(call)
                .filter(cell -> cell.selection().equals(prognosis.root().selection()))
                .map(cell -> cell.region().simplified());
    }

    private static boolean differsAcrossNodes(Selector selector, Prognosis prognosis) {
        if (prognosis.call().layout().isKnown()) {
            return false;
        }
        int ranks = prognosis.call().commSize();
        int perNode = 2; // the fewest that fill several nodes evenly, if there is such a number
        while (ranks % perNode != 0 && (long) perNode * perNode < ranks) {
            perNode++;
        }
        return !selector.select(prognosis.call().withLayout(new Layout(perNode)))
                .equals(prognosis.root().selection());
    }
}
