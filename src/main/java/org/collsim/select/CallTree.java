package org.collsim.select;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_ARG;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Selection.OutOfRange;
import org.collsim.select.Selection.Undefined;

/**
 * The tree of a call and its sub-calls: what each runs, and how the whole ends. It rests on the catalogue alone, so it
 * costs the same on any number of ranks. Everything that says how a call ends starts from it.
 *
 * @param madeAs how its caller makes it; empty for the application's own call
 * @param hanFallback how han passes it on, if it does
 * @param setUp the calls that han makes first, if this is the first call on its communicator
 * @param parts one for each of the call's distinct ranks
 * @param failure the first thing that goes wrong, here or in a sub-call
 * @param unmodelled which call of the tree reaches something that collsim does not have, if one does
 * @param settled false if only executing the call can tell: ranks run different algorithms or pass different counts
 * @param copiedToHost whether its GPU buffers are copied to the host first, so that it runs on host buffers
 */
public record CallTree(
        Call call,
        Optional<SubCall> madeAs,
        Optional<HanFallback> hanFallback,
        List<CallTree> setUp,
        List<Part> parts,
        Optional<CallFailure> failure,
        Optional<String> unmodelled,
        boolean settled,
        boolean copiedToHost) {
    /**
     * What one rank, and every rank like it, selects and falls back to.
     *
     * @param nested the collectives that its algorithm calls, each selected afresh
     */
    public record Part(int rank, Selection selection, List<Fallback> fallbacks, List<CallTree> nested) {
        Part making(List<CallTree> calls) {
            return new Part(rank, selection, fallbacks, calls);
        }

        /** What tuned selects. */
        public Optional<Choice> selected() {
            return selection.tunedChoice();
        }

        /** What tuned runs. */
        public Optional<Choice> executed() {
            return fallbacks.isEmpty()
                    ? selected()
                    : selected().map(first -> fallbacks.getLast().to());
        }

        /** What runs, in any component. */
        public Optional<SelectedAlgorithm> running() {
            return fallbacks.isEmpty()
                    ? selection.atBest().algorithm()
                    : Optional.of(fallbacks.getLast().to());
        }
    }

    /**
     * A failure, with the collective and the selection in which it arises.
     *
     * @param hazard empty if the call fails before an algorithm is entered
     * @param fault the bug of Open MPI that this is, if it is one
     * @param path the sub-calls that lead to it, from the outermost; empty if it arises in the call itself
     */
    public record CallFailure(
            Collective collective,
            Selection selection,
            Optional<Hazard> hazard,
            Set<Outcome> outcomes,
            String why,
            Optional<KnownFault> fault,
            List<SubCall> path) {
        /** How a selection fails before any algorithm is entered, if it does. */
        public static Optional<CallFailure> of(Release release, Collective collective, Selection selection) {
            return Optional.ofNullable(
                    switch (selection) {
                        case Selection.Fatal(Outcome outcome, String reason) ->
                            early(collective, selection, Set.of(outcome), reason);
                        case OutOfRange bad ->
                            early(
                                    collective,
                                    selection,
                                    Set.of(MPI_ERR_ARG),
                                    "Open MPI " + release + " has no " + collective + " algorithm " + bad.id());
                        case Undefined _ ->
                            early(collective, selection, EnumSet.of(OK, MPI_ERR_ARG, CRASH, HANG), Undefined.CAUSE);
                        default -> null;
                    });
        }

        static CallFailure of(Collective collective, Selection selection, AlgorithmFailure failure) {
            return new CallFailure(
                    collective,
                    selection,
                    Optional.of(failure.hazard()),
                    failure.outcomes(),
                    failure.why(),
                    failure.fault(),
                    List.of());
        }

        static CallFailure early(Collective collective, Selection selection, Set<Outcome> outcomes, String why) {
            return new CallFailure(
                    collective,
                    selection,
                    Optional.empty(),
                    Collections.unmodifiableSet(outcomes),
                    why,
                    Optional.empty(),
                    List.of());
        }

        /** Whether running the call's messages may not show it: it lies in arithmetic, in memory or in chance. */
        public boolean eludesExecution() {
            return fault.isPresent() || needsGpuBuffers() || outcomes.contains(OK) || endsBeforeAnyMessage();
        }

        /** Whether it arises in the call itself, and not in a sub-call. */
        public boolean isDirect() {
            return path.isEmpty();
        }

        public boolean is(Hazard kind) {
            return hazard.equals(Optional.of(kind));
        }

        /** Whether the same call on host buffers is free of it. */
        public boolean needsGpuBuffers() {
            return selection.equals(Selection.Fatal.GPU_MEMORY);
        }

        /** Whether han is sure to fail in setting up or picking its communicators, so that there is nothing to run. */
        public boolean endsBeforeAnyMessage() {
            return !outcomes.contains(OK)
                    && (isDirect() ? is(Hazard.NO_SUCH_MODULE) : path.getFirst().extent() == Extent.SET_UP);
        }

        /** The cause, with the sub-call in which it arises. */
        public String account() {
            return path.stream().map(sub -> "in " + sub.describe() + ", ").collect(joining()) + why;
        }
    }

    private static final Set<Outcome> RANKS_DIFFER =
            Collections.unmodifiableSet(EnumSet.of(OK, WRONG, HANG, MPI_ERR_TRUNCATE));

    /** The call as Open MPI would run it. */
    public static CallTree of(Selector selector, Call call) {
        return Judge.of(selector, call, null);
    }

    /** The call with that algorithm of tuned's, whichever component or rule would have had it. One without data still returns at once. */
    public static CallTree of(Selector selector, Call call, Choice choice) {
        if (choice.algorithm().collective() != call.collective()) {
            throw new IllegalArgumentException(choice.algorithm() + " is not an algorithm of " + call.collective());
        }
        Setting forcing = Setting.of(
                TunedParameters.algorithmName(call.collective()),
                "" + choice.algorithm().id(),
                Setting.Source.COMMAND_LINE);
        return Judge.of(selector, call, new Selection.Tuned(choice, new Forced(forcing)));
    }

    /** The root's part, which stands for all if the ranks agree. */
    public Part root() {
        return part(call.root());
    }

    /** What the root selects. */
    public Selection selection() {
        return root().selection;
    }

    /** The part that stands for a rank. */
    public Part part(int rank) {
        Part ordinary = parts.getFirst();
        for (Part part : parts) {
            if (part.rank == rank) {
                return part;
            }
            ordinary = standsForOthers(part) ? part : ordinary;
        }
        return ordinary;
    }

    /** Whether this is the part of all ranks that are not the root and have no arguments of their own. */
    public boolean standsForOthers(Part part) {
        return !call.byRank().containsKey(part.rank) && !(call.collective().isRooted() && part.rank == call.root());
    }

    /** Whether what is not modelled lies in this call itself, and not in a call that it makes. */
    public boolean isUnmodelledItself() {
        return unmodelled.isPresent()
                && Stream.concat(setUp.stream(), parts.stream().flatMap(part -> part.nested.stream()))
                        .noneMatch(inner -> inner.unmodelled.equals(unmodelled));
    }

    /** The collectives that the root's algorithm calls, and coll/sync's barriers. */
    public List<CallTree> nested() {
        return root().nested;
    }

    /** What each kind of rank runs, in the call and its sub-calls. */
    public List<Optional<SelectedAlgorithm>> algorithms() {
        List<Optional<SelectedAlgorithm>> algorithms = new ArrayList<>();
        parts.forEach(part -> algorithms.add(part.running()));
        nested().forEach(inner -> algorithms.addAll(inner.algorithms()));
        return algorithms;
    }

    /** Whether all ranks run the same algorithm with the same arguments. */
    public boolean ranksAgree() {
        for (Part part : parts) {
            if (!part.running().equals(parts.getFirst().running())) {
                return false;
            }
        }
        return true;
    }

    /** Every way the call may end. */
    public Set<Outcome> outcomes() {
        if (failure.isPresent()
                && (settled || failure.get().hazard.isEmpty() || failure.get().eludesExecution())) {
            return failure.get().outcomes;
        }
        if (unmodelled.isPresent()) {
            return Set.of(Outcome.UNKNOWN);
        }
        if (settled) {
            return Set.of(OK);
        }
        Set<Outcome> possible = EnumSet.copyOf(RANKS_DIFFER);
        failure.ifPresent(known -> possible.addAll(known.outcomes));
        return Collections.unmodifiableSet(possible);
    }

    /** Whether the call is known to end well. */
    public boolean works() {
        return outcomes().equals(Set.of(OK));
    }

    /** If the call meets a known fault: which, which release fixes it, and whether the call works there. */
    public Optional<String> knownFault(Configuration configuration) {
        Release release = configuration.release();
        return failure.flatMap(CallFailure::fault)
                .map(fault -> fault.label() + ", " + fault.fixStatus(release)
                        + fault.fixedIn(release)
                                .flatMap(later -> of(Selector.of(configuration.withRelease(later)), call).failure)
                                .map(next -> "; but this call fails there too")
                                .orElse(""));
    }

    /** Whether later calls of a collective on the same communicator no longer reach han, because of this one. */
    public boolean drivesHanOut(Collective collective) {
        return hanFallback.filter(how -> how.lastsFor(collective)).isPresent()
                || nested().stream().anyMatch(inner -> inner.drivesHanOut(collective));
    }

    /** The same tree with nothing foreseen, for running an algorithm that the catalogue does not describe. */
    public CallTree unjudged() {
        return new CallTree(call, madeAs, hanFallback, setUp, parts, Optional.empty(), unmodelled, false, copiedToHost);
    }

    /** Whether all ranks return an error, whatever else happens. */
    public boolean returnsError() {
        return settled
                && failure.filter(known -> known.outcomes.stream().allMatch(Outcome::isError))
                        .isPresent();
    }
}
