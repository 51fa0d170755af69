package org.collsim.sim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static org.collsim.mpi.Outcome.OK;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.pattern.WithBarriers;
import org.collsim.algorithm.registry.Algorithms;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Layout.Members;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Selection;
import org.collsim.select.Selection.OtherComponent;
import org.collsim.select.Selector;
import org.jspecify.annotations.Nullable;

/** The programs of all ranks for a {@link CallTree}. Immutable, so it may be run any number of times. */
public final class Execution implements Dispatch {
    /** The most ranks for which programs are made. */
    public static final int MAX_RANKS = 1 << 24;

    private final Release release;
    private final CallTree tree;
    private final Call call;
    private final Call caller;
    private final Map<Integer, Invocation> invocations = new HashMap<>();
    private final Invocation atRoot;
    private final Invocation ordinary;

    private Execution(Release release, CallTree tree, Call caller, @Nullable Algorithm substitute) {
        this.caller = caller;
        this.release = release;
        this.tree = tree;
        call = tree.call();
        if (call.commSize() > MAX_RANKS) {
            throw new InputException(call.commSize() + " ranks are past the limit of 2^24 for running an algorithm");
        }
        Map<Optional<SelectedAlgorithm>, List<Execution>> nested = new HashMap<>();
        Invocation plain = null;
        for (CallTree.Part part : tree.parts()) {
            Invocation invocation = invoke(
                    part,
                    substitute,
                    nested.computeIfAbsent(
                            part.running(),
                            key -> part.nested().stream()
                                    .map(inner -> new Execution(release, inner, call, null))
                                    .toList()));
            invocations.put(part.rank(), invocation);
            plain = plain == null || tree.standsForOthers(part) ? invocation : plain;
        }
        ordinary = requireNonNull(plain);
        atRoot = invocations.getOrDefault(call.root(), ordinary);
    }

    public static Execution of(Release release, CallTree tree) {
        return new Execution(release, tree, tree.call(), null);
    }

    /** The call as Open MPI would run it. A rank that reaches what is not modelled stops with {@code UNKNOWN}. */
    public static Execution of(Selector selector, Call call) {
        return of(selector.release(), CallTree.of(selector, call));
    }

    /** The call with that algorithm, whichever component or rule would have had it. */
    public static Execution of(Selector selector, Call call, Choice choice) {
        return of(selector.release(), CallTree.of(selector, call, choice));
    }

    /** The call with an algorithm of one's own, which stands in for the chosen one and is given its arguments. */
    public static Execution of(Selector selector, Call call, Choice choice, Algorithm substitute) {
        return new Execution(
                selector.release(), CallTree.of(selector, call, choice).unjudged(), call, substitute);
    }

    private Invocation invoke(CallTree.Part part, @Nullable Algorithm substitute, List<Execution> nested) {
        SelectedAlgorithm running = part.running().orElse(null);
        CallFailure early = tree.failure()
                // A crash on GPU buffers is certain even where the messages are not modelled.
                .filter(known -> known.endsBeforeAnyMessage()
                        || (known.needsGpuBuffers() && tree.unmodelled().isPresent()))
                .orElse(null);
        Algorithm algorithm = running == null && (early == null || !early.needsGpuBuffers())
                ? Algorithms.silent(withoutAlgorithm(part.selection().atBest()))
                : early != null
                        ? Algorithms.silent(Collections.max(early.outcomes()))
                        : running == null || running.unmodelled(release, call).isPresent() || tree.isUnmodelledItself()
                                ? Algorithms.silent(Outcome.UNKNOWN)
                                : substitute != null && running instanceof Choice
                                        ? substitute
                                        : Algorithms.of(release, running, call, part.rank());
        Map<Boolean, List<Execution>> bySync = nested.stream()
                .collect(partitioningBy(inner -> inner.madeAs().extent().isOutside()));
        List<Execution> barriers = bySync.getOrDefault(true, List.of());
        return new Invocation(
                barriers.isEmpty() ? algorithm : new WithBarriers(algorithm, barriers),
                release,
                running == null ? SelectedAlgorithm.Self.COPY : running,
                call,
                call.arguments(part.rank()),
                bySync.getOrDefault(false, List.of()));
    }

    private Outcome withoutAlgorithm(Selection selection) {
        return selection instanceof OtherComponent
                ? Outcome.UNKNOWN
                : CallFailure.of(release, call.collective(), selection)
                        .map(failure -> failure.outcomes().iterator().next())
                        .orElse(OK);
    }

    public Release release() {
        return release;
    }

    public CallTree tree() {
        return tree;
    }

    public Call call() {
        return call;
    }

    public int size() {
        return call.commSize();
    }

    @Override
    public Invocation invocation(int rank) {
        return rank == call.root() ? atRoot : call.isUniform() ? ordinary : invocations.getOrDefault(rank, ordinary);
    }

    @Override
    public SubCall madeAs() {
        return tree.madeAs().orElseThrow();
    }

    @Override
    public @Nullable Members members(int rank) {
        Layout layout = caller.layout();
        int size = caller.commSize();
        Communicator on = madeAs().on();
        return on.isLow()
                ? layout.low(layout.nodeOf(rank, size), size)
                : on.isUp() ? layout.up(layout.lowRank(rank, size), size, release.has(HanTrait.EXTENDED)) : null;
    }

    @Override
    public boolean returnsError() {
        return tree.returnsError();
    }

    @Override
    public boolean mayBeAbandoned() {
        return madeAs().onError() != OnError.PASSED_ON && (tree.failure().isPresent() || !tree.settled());
    }

    /** A new cursor over a rank's steps, with sizes only. */
    public Program program(int rank) {
        return Program.of(invocation(rank), rank);
    }

    @Override
    public long estimatedMessages() {
        long messages = 0;
        for (Invocation invocation : invocations.values()) {
            messages = Math.max(messages, invocation.estimatedMessages());
        }
        return messages;
    }
}
