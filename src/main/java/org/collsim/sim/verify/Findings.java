package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Failure;
import org.collsim.catalogue.Hazards;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.Selection;
import org.collsim.sim.Execution;

/** How each rank has ended so far, and the first problem of each kind. A rank that has not ended counts as hanging. */
final class Findings {
    private final Execution execution;
    private final Outcome[] byRank;
    private final Map<Outcome, Problem> first = new EnumMap<>(Outcome.class);

    Findings(Execution execution) {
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
        failed(
                outcome,
                new Problem.Stopped(
                        rank, outcome, cause(execution, rank, outcome).orElse(otherwise)));
    }

    /** What selection or the catalogue knew in advance, about the call or one nested in it. */
    private static Optional<String> cause(Execution execution, int rank, Outcome outcome) {
        Execution.Part part = execution.part(rank);
        Call call = execution.call();
        if (part.executed().isEmpty()) {
            if (part.selection() instanceof Selection.OutOfRange unknown && outcome == Outcome.MPI_ERR_ARG) {
                return Optional.of(call.collective() + " has no algorithm " + unknown.id());
            }
            return part.selection() instanceof Selection.Fatal fatal ? Optional.of(fatal.reason()) : Optional.empty();
        }
        Choice executed = part.executed().get();
        Optional<String> cause = Hazards.beforeAnyMessage(execution.release(), executed, call, rank)
                .or(() -> Hazards.of(execution.release(), executed, call))
                .filter(failure -> failure.outcomes().contains(outcome))
                .map(Failure::why);
        for (Execution nested : part.nested()) {
            cause = cause.or(() -> cause(nested, rank, outcome)
                    .map(why -> "in the nested " + nested.call().collective() + ", " + why));
        }
        return cause;
    }

    Verdict verdict(List<Request> unmatched, long messages, long bytes) {
        List<Problem> problems = new ArrayList<>();
        // Outcomes are declared from the mildest to the gravest.
        first.values().forEach(problem -> problems.add(0, problem));
        int beforeWrongData = problems.size() - (first.containsKey(Outcome.WRONG) ? 1 : 0);
        if (!unmatched.isEmpty()) {
            Deadlocks.find(unmatched).ifPresent(deadlock -> problems.add(beforeWrongData, deadlock));
        }
        long stray = 0;
        for (Request request : unmatched) {
            stray += request.target == null && !request.pending ? 1 : 0;
        }
        return new Verdict(List.of(byRank), List.copyOf(problems), messages, bytes, stray);
    }
}
