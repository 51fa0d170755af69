package org.collsim.sim;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Dispatch;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.registry.Algorithms;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.NestedCalls;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.jspecify.annotations.Nullable;

/**
 * What every rank runs in one call. Each rank selects from its own arguments and follows its own fallbacks, and the
 * collectives that an algorithm calls are selected afresh. Immutable, so it may be run any number of times.
 */
public final class Execution implements Dispatch {
    /** The most ranks for which programs are made. */
    public static final int MAX_RANKS = 1 << 24;

    /** For these, basic calls the very function that is tuned's algorithm 1. */
    private static final Set<Collective> SHARED_WITH_BASIC =
            EnumSet.of(Collective.SCAN, Collective.EXSCAN, Collective.REDUCE_SCATTER_BLOCK);

    /**
     * What one rank does, and all ranks that pass the same arguments in the same role.
     *
     * @param executed the algorithm after its fallbacks; empty if the call returns or fails before one is entered
     */
    public record Part(
            int rank, Selection selection, Optional<Choice> executed, List<Execution> nested, Invocation invocation) {}

    private final Selector selector;
    private final Call call;

    /** Whether the algorithm that makes this call ignores what it returns. */
    private final boolean errorsDropped;

    private final Map<Integer, Part> parts = new LinkedHashMap<>();
    private final Map<TunedAlgorithm, List<Execution>> nestedByAlgorithm = new HashMap<>();
    private final Part atRoot;
    private final Part ordinary;

    private Execution(
            Selector selector,
            Call call,
            @Nullable Choice imposed,
            @Nullable Algorithm substitute,
            boolean errorsDropped) {
        if (call.commSize() > MAX_RANKS) {
            throw new InputException(call.commSize() + " ranks are past the limit of 2^24 for running an algorithm");
        }
        this.selector = selector;
        this.call = call;
        this.errorsDropped = errorsDropped;
        Part plain = null;
        for (int rank : call.distinctRanks()) {
            Part part = resolve(rank, imposed, substitute);
            parts.put(rank, part);
            if (plain == null || standsForOthers(part)) {
                plain = part;
            }
        }
        ordinary = Objects.requireNonNull(plain);
        atRoot = parts.getOrDefault(call.root(), ordinary);
    }

    /** The call as Open MPI would run it. Throws {@link UnmodelledComponent} if tuned does not get it. */
    public static Execution of(Selector selector, Call call) {
        return new Execution(selector, call, null, null, false);
    }

    /** The call with that algorithm, whichever component or rule would have had it. A call without data still returns at once. */
    public static Execution of(Selector selector, Call call, Choice choice) {
        return new Execution(selector, call, requireServes(choice, call), null, false);
    }

    /** The call with an algorithm of one's own, which stands in for the chosen one and is given its arguments. */
    public static Execution of(Selector selector, Call call, Choice choice, Algorithm substitute) {
        return new Execution(selector, call, requireServes(choice, call), substitute, false);
    }

    private static Choice requireServes(Choice choice, Call call) {
        if (choice.algorithm().collective() != call.collective()) {
            throw new IllegalArgumentException(choice.algorithm() + " is not an algorithm of " + call.collective());
        }
        return choice;
    }

    private Part resolve(int rank, @Nullable Choice imposed, @Nullable Algorithm substitute) {
        Release release = selector.release();
        Selection selection = selector.select(call, rank);
        if (imposed != null && selection instanceof Selection.Fatal) {
            selection = Selector.of(Configuration.of(release)).select(call, rank);
        }
        Selection effective = selection instanceof Selection.Undefined undefined ? undefined.whenHarmless() : selection;
        boolean trivial = effective instanceof Selection.Bypassed
                || (call.commSize() == 1 && !(effective instanceof Selection.Fatal));
        Choice entered = trivial ? null : imposed != null ? imposed : entered(effective);
        if (entered == null) {
            Choice unused = Choice.of(TunedAlgorithm.of(call.collective()).get(0));
            Algorithm silent = Algorithms.silent(outcome(effective));
            return new Part(
                    rank,
                    selection,
                    Optional.empty(),
                    List.of(),
                    new Invocation(silent, release, unused, call, call.arguments(rank), List.of()));
        }
        Choice executed = Fallbacks.executed(release, entered, call, rank);
        List<Execution> nested = nested(executed);
        Algorithm algorithm = substitute != null ? substitute : Algorithms.of(release, executed, call, rank);
        return new Part(
                rank,
                selection,
                Optional.of(executed),
                nested,
                new Invocation(algorithm, release, executed, call, call.arguments(rank), nested));
    }

    private @Nullable Choice entered(Selection selection) {
        if (selection instanceof Selection.Elsewhere elsewhere) {
            if (!elsewhere.component().equals("basic") || !SHARED_WITH_BASIC.contains(call.collective())) {
                throw new UnmodelledComponent(call.collective(), elsewhere);
            }
            return Choice.of(TunedAlgorithm.of(call.collective()).get(0));
        }
        return selection instanceof Selection.Tuned tuned ? tuned.choice() : null;
    }

    private Outcome outcome(Selection withoutAlgorithm) {
        if (withoutAlgorithm instanceof Selection.Fatal fatal) {
            return fatal.outcome();
        }
        return withoutAlgorithm instanceof Selection.OutOfRange && !errorsDropped ? Outcome.MPI_ERR_ARG : Outcome.OK;
    }

    private List<Execution> nested(Choice executed) {
        List<Execution> nested = nestedByAlgorithm.get(executed.algorithm());
        if (nested == null) {
            nested = new ArrayList<>();
            for (Call inner : NestedCalls.of(selector.release(), executed, call)) {
                nested.add(new Execution(
                        selector, inner, null, null, NestedCalls.dropsErrorOf(executed, inner.collective())));
            }
            nestedByAlgorithm.put(executed.algorithm(), nested);
        }
        return List.copyOf(nested);
    }

    public Release release() {
        return selector.release();
    }

    public Call call() {
        return call;
    }

    public int size() {
        return call.commSize();
    }

    /** One part for each of {@link Call#distinctRanks()}. */
    public List<Part> parts() {
        return List.copyOf(parts.values());
    }

    /** Whether this is the part of all ranks that are not the root and have no arguments of their own. */
    public boolean standsForOthers(Part part) {
        return !call.byRank().containsKey(part.rank()) && !(call.collective().isRooted() && part.rank() == call.root());
    }

    public Part part(int rank) {
        return rank == call.root() ? atRoot : call.isUniform() ? ordinary : parts.getOrDefault(rank, ordinary);
    }

    @Override
    public Invocation invocation(int rank) {
        return part(rank).invocation();
    }

    /** A new cursor over a rank's steps, with sizes only. */
    public Program program(int rank) {
        return Program.of(invocation(rank), rank);
    }

    @Override
    public long estimatedMessages() {
        long messages = 0;
        for (Part part : parts.values()) {
            messages = Math.max(messages, part.invocation().estimatedMessages());
        }
        return messages;
    }
}
