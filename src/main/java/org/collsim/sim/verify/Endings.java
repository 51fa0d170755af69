package org.collsim.sim.verify;

import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Problem.Foreseen;
import org.collsim.sim.verify.Problem.Stopped;

/** How each rank has ended so far, and the first problem of each kind. A rank that has not ended counts as hanging. */
final class Endings {
    private final Execution execution;
    private final Outcome[] byRank;
    private final Map<Outcome, Problem> first = new EnumMap<>(Outcome.class);

    Endings(Execution execution) {
        this.execution = execution;
        byRank = new Outcome[execution.size()];
        Arrays.fill(byRank, HANG);
    }

    void succeeded(int rank) {
        byRank[rank] = OK;
    }

    void failed(Outcome outcome, Problem problem) {
        byRank[problem.rank()] = outcome;
        first.merge(outcome, problem, (one, other) -> one.rank() < other.rank() ? one : other);
    }

    /** The rank's program has reached a failure of its own. */
    void stopped(int rank, Outcome outcome) {
        Problem known = first.get(outcome);
        if (known != null && known.rank() < rank) {
            byRank[rank] = outcome;
            return;
        }
        String otherwise = outcome == MPI_ERR_TRUNCATE
                ? "its own block does not fit where it is copied"
                : "it names a peer that does not exist";
        failed(outcome, new Stopped(rank, outcome, cause(outcome).orElse(otherwise)));
    }

    /** What the tree knew in advance, about the call or one nested in it. */
    private Optional<String> cause(Outcome outcome) {
        CallTree tree = execution.tree();
        return outcome == Outcome.UNKNOWN
                ? tree.unmodelled()
                : tree.failure()
                        .filter(failure -> failure.outcomes().contains(outcome))
                        .map(CallFailure::account);
    }

    Verdict verdict(List<PostedRequest> unmatched, long messages, long bytes) {
        List<Problem> problems = new ArrayList<>();
        // Outcomes are declared from the mildest to the gravest.
        first.values().forEach(problems::addFirst);
        int beforeWrongData = problems.size() - (first.containsKey(WRONG) ? 1 : 0);
        if (!unmatched.isEmpty()) {
            Deadlocks.find(unmatched).ifPresent(deadlock -> problems.add(beforeWrongData, deadlock));
        }
        long stray = unmatched.stream()
                .filter(request -> request.target == null && !request.pending)
                .count();
        Verdict run = new Verdict(List.of(byRank), List.copyOf(problems), messages, bytes, stray, Set.of());
        CallFailure known =
                execution.tree().failure().filter(CallFailure::eludesExecution).orElse(null);
        if (known == null || (run.outcome() != OK && !known.outcomes().contains(run.outcome()))) {
            return run;
        }
        problems.addFirst(new Foreseen(execution.call().root(), known));
        if (!known.outcomes().contains(run.outcome())) {
            Arrays.fill(byRank, known.outcomes().iterator().next());
        }
        return new Verdict(List.of(byRank), List.copyOf(problems), messages, bytes, stray, known.outcomes());
    }
}
