package org.collsim.select;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Failure;
import org.collsim.catalogue.Fallback;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.Hazards;
import org.collsim.catalogue.NestedCalls;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/**
 * What a call runs and how it ends, from the catalogue alone, so that it costs the same on any number of ranks.
 *
 * @param parts one for each of the call's distinct ranks
 * @param nested the collectives that the algorithm calls, each selected afresh
 * @param trouble the first thing that goes wrong, here or in a nested call
 * @param settled false if only executing the call can tell: ranks run different algorithms or pass different counts
 */
public record Prognosis(
        Call call, List<Part> parts, List<Prognosis> nested, Optional<Trouble> trouble, boolean settled) {

    /** What one rank, and every rank like it, selects and falls back to. */
    public record Part(int rank, Selection selection, List<Fallback> fallbacks) {
        public Optional<Choice> selected() {
            return selection instanceof Selection.Tuned tuned ? Optional.of(tuned.choice()) : Optional.empty();
        }

        public Optional<Choice> executed() {
            return fallbacks.isEmpty()
                    ? selected()
                    : Optional.of(fallbacks.get(fallbacks.size() - 1).to());
        }
    }

    /**
     * A failure, with the collective and the selection in which it arises.
     *
     * @param hazard empty if the call fails before an algorithm is entered
     */
    public record Trouble(
            Collective collective, Selection selection, Optional<Hazard> hazard, Set<Outcome> outcomes, String why) {}

    private static final Set<Outcome> STALE_POINTER =
            Collections.unmodifiableSet(EnumSet.of(Outcome.OK, Outcome.MPI_ERR_ARG, Outcome.CRASH, Outcome.HANG));
    private static final Set<Outcome> RANKS_DIFFER =
            Collections.unmodifiableSet(EnumSet.of(Outcome.OK, Outcome.WRONG, Outcome.HANG, Outcome.MPI_ERR_TRUNCATE));

    public static Prognosis of(Selector selector, Call call) {
        Release release = selector.release();
        List<Part> parts = new ArrayList<>();
        Optional<Trouble> trouble = Optional.empty();
        boolean settled = true;
        for (int rank : call.distinctRanks()) {
            Selection selection = selector.select(call, rank);
            Part part = new Part(
                    rank,
                    selection,
                    selection instanceof Selection.Tuned tuned
                            ? Fallbacks.chain(release, tuned.choice(), call, rank)
                            : List.of());
            parts.add(part);
            trouble = trouble.isPresent() ? trouble : trouble(release, call, part);
            settled &= part.executed().equals(parts.get(0).executed()) && movesAlike(call, rank, parts.get(0).rank);
        }
        List<Prognosis> nested = new ArrayList<>();
        Optional<Choice> running = running(release, call, parts.get(0));
        if (running.isPresent()) {
            for (Call inner : NestedCalls.of(release, running.get(), call)) {
                Prognosis prognosis = of(selector, inner);
                nested.add(prognosis);
                settled &= prognosis.settled;
                Optional<Trouble> passedUp = NestedCalls.dropsErrorOf(running.get(), inner.collective())
                        ? unreported(prognosis)
                        : prognosis.trouble;
                // A wrong result is noticed last, so anything that stops a later call takes its place.
                if (trouble.isEmpty() || (passedUp.isPresent() && isOnlyWrong(trouble.get()))) {
                    trouble = passedUp;
                }
            }
        }
        return new Prognosis(call, List.copyOf(parts), List.copyOf(nested), trouble, settled);
    }

    /** The root's part, which stands for all if the ranks agree. */
    public Part root() {
        for (Part part : parts) {
            if (part.rank == call.root()) {
                return part;
            }
        }
        return parts.get(0);
    }

    /** Whether all ranks run the same algorithm with the same arguments. */
    public boolean ranksAgree() {
        for (Part part : parts) {
            if (!part.executed().equals(parts.get(0).executed())) {
                return false;
            }
        }
        return true;
    }

    /** Every way the call may end. None if a component that collsim does not model serves it. */
    public Set<Outcome> outcomes() {
        if (trouble.isPresent() && (settled || trouble.get().hazard.isEmpty())) {
            return trouble.get().outcomes;
        }
        if (!isModelled()) {
            return Set.of();
        }
        if (settled) {
            return Set.of(Outcome.OK);
        }
        Set<Outcome> possible = EnumSet.copyOf(RANKS_DIFFER);
        trouble.ifPresent(known -> possible.addAll(known.outcomes));
        return Collections.unmodifiableSet(possible);
    }

    private boolean isModelled() {
        for (Prognosis inner : nested) {
            if (!inner.isModelled()) {
                return false;
            }
        }
        return !(root().selection instanceof Selection.Elsewhere other)
                || other.component().equals("basic")
                || other.component().equals("self");
    }

    /** Where tuned has no reduce_scatter_block, basic's is the linear one, and calls tuned's reduce and scatter. */
    private static Optional<Choice> running(Release release, Call call, Part part) {
        boolean borrowed = call.collective() == Collective.REDUCE_SCATTER_BLOCK
                && part.selection instanceof Selection.Elsewhere other
                && other.component().equals("basic")
                && release.has(SelectionTrait.HAS_REDUCE_SCATTER_BLOCK);
        return borrowed ? Optional.of(Choice.of(TunedAlgorithm.REDUCE_SCATTER_BLOCK_BASIC_LINEAR)) : part.executed();
    }

    private static Optional<Trouble> trouble(Release release, Call call, Part part) {
        Selection selection = part.selection;
        Set<Outcome> outcomes;
        String why;
        Optional<Hazard> hazard = Optional.empty();
        if (selection instanceof Selection.Fatal fatal) {
            outcomes = Set.of(fatal.outcome());
            why = fatal.reason();
        } else if (selection instanceof Selection.OutOfRange bad) {
            outcomes = Set.of(Outcome.MPI_ERR_ARG);
            why = "Open MPI " + release + " has no " + call.collective() + " algorithm " + bad.id();
        } else if (selection instanceof Selection.Undefined) {
            outcomes = STALE_POINTER;
            why = Selection.Undefined.CAUSE;
        } else {
            Optional<Choice> executed = part.executed();
            Failure failure = executed.isEmpty()
                    ? null
                    : Hazards.of(release, executed.get(), call).orElse(null);
            if (failure == null) {
                return Optional.empty();
            }
            outcomes = failure.outcomes();
            why = failure.why();
            hazard = Optional.of(failure.hazard());
        }
        return Optional.of(new Trouble(call.collective(), selection, hazard, outcomes, why));
    }

    /** The trouble of a nested call whose error code nobody looks at: the data is simply missing, if there is any. */
    private static Optional<Trouble> unreported(Prognosis inner) {
        Trouble trouble = inner.trouble.orElse(null);
        if (trouble == null || !trouble.outcomes.stream().allMatch(Outcome::isError)) {
            return inner.trouble;
        }
        return inner.call.blockBytes() == 0
                ? Optional.empty()
                : Optional.of(new Trouble(
                        trouble.collective,
                        trouble.selection,
                        trouble.hazard,
                        Set.of(Outcome.WRONG),
                        trouble.why + ", and the error is dropped"));
    }

    private static boolean isOnlyWrong(Trouble trouble) {
        return trouble.outcomes.equals(Set.of(Outcome.WRONG));
    }

    /** Whether two ranks describe the data that matters on them by the same count and type. */
    private static boolean movesAlike(Call call, int rank, int other) {
        Arguments plain = significant(call, other);
        return call.isUniform() || (significant(call, rank).equals(plain) && plain.sendCount() == plain.recvCount());
    }

    private static Arguments significant(Call call, int rank) {
        Arguments own = call.arguments(rank);
        boolean scatter = call.collective() == Collective.SCATTER;
        boolean outsider = rank != call.root() && (scatter || call.collective() == Collective.GATHER);
        if (!outsider && !own.inPlace()) {
            return own;
        }
        return outsider == scatter
                ? Arguments.of(own.recvCount(), own.recvTypeBytes())
                : Arguments.of(own.sendCount(), own.sendTypeBytes());
    }
}
