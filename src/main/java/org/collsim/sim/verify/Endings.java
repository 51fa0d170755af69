package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.sim.Execution;

/** How each rank has ended so far, and the first problem of each kind. A rank that has not ended counts as hanging. */
final class Endings {
    private final Execution execution;
    private final Outcome[] byRank;
    private final Map<Outcome, Problem> first = new EnumMap<>(Outcome.class);

    Endings(Execution execution) {
        this.execution = execution;
        byRank = new Outcome[execution.size()];
        Arrays.fill(byRank, Outcome.HANG);
    }

    void succeeded(int rank) {
        byRank[rank] = Outcome.OK;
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
        String otherwise = outcome == Outcome.MPI_ERR_TRUNCATE
                ? "its own block does not fit where it is copied"
                : "it names a peer that does not exist";
        failed(outcome, new Problem.Stopped(rank, outcome, cause(outcome).orElse(otherwise)));
    }

    /** What the tree knew in advance, about the call or one nested in it. */
    private Optional<String> cause(Outcome outcome) {
        CallTree tree = execution.tree();
        return outcome == Outcome.UNKNOWN
                ? tree.unmodelled()
                : tree.failure()
                        .filter(failure -> failure.outcomes().contains(outcome))
                        .map(CallTree.CallFailure::account);
    }

    Verdict verdict(List<PostedRequest> unmatched, long messages, long bytes) {
        List<Problem> problems = new ArrayList<>();
        // Outcomes are declared from the mildest to the gravest.
        first.values().forEach(problem -> problems.add(0, problem));
        int beforeWrongData = problems.size() - (first.containsKey(Outcome.WRONG) ? 1 : 0);
        if (!unmatched.isEmpty()) {
            Deadlocks.find(unmatched).ifPresent(deadlock -> problems.add(beforeWrongData, deadlock));
        }
        long stray = unmatched.stream()
                .filter(request -> request.target == null && !request.pending)
                .count();
        Verdict run = new Verdict(List.of(byRank), List.copyOf(problems), messages, bytes, stray, Set.of());
        CallTree.CallFailure known = execution
                .tree()
                .failure()
                .filter(CallTree.CallFailure::eludesExecution)
                .orElse(null);
        if (known == null || (run.outcome() != Outcome.OK && !known.outcomes().contains(run.outcome()))) {
            return run;
        }
        problems.add(0, new Problem.Foreseen(execution.call().root(), known));
        if (!known.outcomes().contains(run.outcome())) {
            Arrays.fill(byRank, known.outcomes().iterator().next());
        }
        return new Verdict(List.of(byRank), List.copyOf(problems), messages, bytes, stray, known.outcomes());
    }
}
