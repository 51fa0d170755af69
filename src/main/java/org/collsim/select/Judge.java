package org.collsim.select;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.collsim.catalogue.SubCall.OnError.HAN_LEAVES;
import static org.collsim.catalogue.SubCall.OnError.IGNORED;
import static org.collsim.catalogue.SubCall.OnError.RETRIED;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.DatatypeFault;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.CallTree.Part;
import org.collsim.select.Components.Component;
import org.collsim.select.HanFallback.Reason;
import org.collsim.select.Selection.OtherComponent;
import org.jspecify.annotations.Nullable;

/** The one walk through selection, han's set-up, fallbacks and sub-calls, which grows a {@link CallTree}. */
final class Judge {
    private static final Set<Outcome> ONLY_WRONG = Set.of(WRONG);

    private final Release release;
    private final Call call;
    private final Optional<SubCall> madeAs;
    private final List<CallTree> setUp = new ArrayList<>();
    private final List<Part> parts = new ArrayList<>();
    private Selector selector;
    private @Nullable Selection imposed;
    private Optional<HanFallback> hanFallback = Optional.empty();
    private Optional<CallFailure> failure = Optional.empty();
    private Optional<String> unmodelled = Optional.empty();
    private boolean settled = true;
    private boolean copiedToHost;

    /** Coll/sync adds no barrier to the calls that a call which it wraps makes on the same communicator. */
    private boolean withinSync;

    private Judge(Selector selector, Call call, Optional<SubCall> madeAs, @Nullable Selection imposed) {
        this.selector = selector;
        this.call = call;
        this.madeAs = madeAs;
        this.imposed = imposed;
        release = selector.release();
    }

    static CallTree of(Selector selector, Call call, @Nullable Selection imposed) {
        return new Judge(selector, call.placed(selector.configuration().layout()), Optional.empty(), imposed).walk();
    }

    private CallTree of(SubCall sub) {
        Judge inner = new Judge(selector.on(sub.on()), sub.call(), Optional.of(sub), null);
        inner.withinSync = withinSync && sub.isOnAllRanks();
        return inner.walk();
    }

    /** Han's set-up is the same for all sizes, so the selector keeps its verdict. */
    private List<CallTree> setUpOf(HanChoice entered) {
        return selector.setUpTrees.get(
                List.of(entered, call.commSize(), call.layout(), call.root(), withinSync),
                () -> entered.setUp(release, call).stream().map(this::of).toList());
    }

    private CallTree walk() {
        if (call.layout().isKnown()) {
            enterHan();
        }
        for (int rank : call.distinctRanks()) {
            Selection selection = select(rank);
            SelectedAlgorithm entered = selection.atBest().algorithm().orElse(null);
            Part part = new Part(
                    rank, selection, entered == null ? List.of() : entered.fallbacks(release, call, rank), List.of());
            CallFailure.of(release, call.collective(), selection).ifPresent(this::meet);
            if (entered == null && selection instanceof OtherComponent other) {
                doesNotKnow(other.component() + " runs " + (madeAs.isEmpty() ? "this " : "its ") + call.name() + " ("
                        + other.reason() + ")");
                if (other.isBy(Component.LIBNBC)) {
                    applyOperation(Optional.empty());
                }
            }
            parts.add(entered == null ? part : run(part, part.running().orElseThrow()));
            settled &= part.running().equals(parts.getFirst().running()) && movesAlike(part, parts.getFirst());
        }
        if (madeAs.isEmpty() && unmodelled.isEmpty()) {
            DatatypeFault.UNSIGNED_LONG_MIN_MAX
                    .strike(release, call)
                    .ifPresent(own -> meet(
                            CallFailure.of(call.collective(), parts.getFirst().selection(), own)));
        }
        if (failure.isEmpty()
                && madeAs.isEmpty()
                && imposed == null
                && selector.configuration().mayCorruptHeap()) {
            meet(CallFailure.early(
                    call.collective(),
                    parts.getFirst().selection(),
                    EnumSet.of(OK, CRASH),
                    "reading the rule file's huge count may corrupt the heap"));
        }
        return new CallTree(
                call,
                madeAs,
                hanFallback,
                List.copyOf(setUp),
                List.copyOf(parts),
                failure,
                unmodelled,
                settled,
                copiedToHost);
    }

    private Selection select(int rank) {
        return imposed == null
                ? selector.select(call, rank)
                : requireNonNullElse(Shortcuts.of(release, call, rank), imposed);
    }

    /** Han sets the communicator up before it looks at the nodes, so also for a call that it then hands back. */
    private void enterHan() {
        hanFallback = imposed == null ? selector.hanFallback(call) : Optional.empty();
        Selection selection = select(call.root());
        HanChoice entered = selection
                .hanChoice()
                .or(() -> hanFallback.filter(HanFallback::followsSetUp).flatMap(HanFallback::entered))
                .orElse(null);
        for (CallTree inner : entered == null ? List.<CallTree>of() : setUpOf(entered)) {
            SubCall sub = inner.madeAs().orElseThrow();
            setUp.add(inner);
            if (sub.onError() == HAN_LEAVES && inner.returnsError()) {
                hanFallback = Optional.of(
                        new HanFallback(Reason.SETUP_ERROR, Optional.ofNullable(entered), selection.decidedBy(), true));
                imposed = null;
                break;
            }
            if (sub.isAcrossNodes() && inner.returnsError() && hanFallback.isPresent()) {
                Origin origin = hanFallback.get().origin().orElse(new Origin.Fixed("default"));
                imposed = new OtherComponent(Component.HAN, "its set-up fails to notice the uneven nodes", true)
                        .running(requireNonNull(entered), origin);
                hanFallback = Optional.empty();
            }
            takeIn(sub, inner);
        }
        if (hanFallback.filter(HanFallback::isForAll).isPresent()) {
            selector = selector.on(Communicator.WITHOUT_HAN);
        }
    }

    /** Ranks that run the same algorithm share its sub-calls. */
    private Part run(Part part, SelectedAlgorithm algorithm) {
        for (Part earlier : parts) {
            if (earlier.running().equals(part.running())) {
                return part.making(earlier.nested());
            }
        }
        Optional<String> beyond = algorithm.unmodelled(release, call);
        beyond.ifPresent(this::doesNotKnow);
        Optional<AlgorithmFailure> itself = beyond.isPresent() ? Optional.empty() : algorithm.failure(release, call);
        itself.ifPresent(own -> meet(CallFailure.of(call.collective(), part.selection(), own)));
        boolean stops = beyond.isPresent()
                || failure.filter(CallFailure::endsBeforeAnyMessage).isPresent();
        return stops ? part : part.making(wrap(part, algorithm));
    }

    /** Follows an algorithm, with what coll/cuda and coll/sync do around it. */
    private List<CallTree> wrap(Part part, SelectedAlgorithm algorithm) {
        // Han calls the component that its selector names directly, past any wrapper between them.
        boolean viaHan = hanFallback.filter(HanFallback::isBySetting).isPresent();
        String serving = viaHan ? "han" : part.selection().component();
        if (algorithm instanceof HanChoice
                && release.isPrerelease()
                && release.has(SelectionTrait.HAN_BROKEN_IN_PRERELEASES)) {
            doesNotKnow("han differs in the prereleases of 5.0.0, where it can corrupt data (open-mpi/ompi#11441)");
        }
        if (call.buffers() == BufferKind.GPU && call.collective() != BARRIER) {
            enterGpu(serving);
        }
        List<SubCall> barriers = withinSync ? List.of() : selector.syncBarriers(call, serving);
        List<CallTree> nested = new ArrayList<>();
        synchronise(barriers, Extent.SYNC_BEFORE, nested);
        if (call.collective() == ALLTOALLV
                && part.selection()
                        .hanChoice()
                        .or(() -> hanFallback
                                .filter(how -> how.reason() == Reason.LARGE_BLOCKS)
                                .flatMap(HanFallback::entered))
                        .filter(han -> !han.buffering().repeated())
                        .isPresent()) {
            synchronise(
                    List.of(SubCall.of(
                            Call.of(ALLREDUCE, call.commSize(), 3, Long.BYTES).withLayout(call.layout()),
                            Extent.DECISION,
                            OnError.MISLEADS)),
                    Extent.DECISION,
                    nested);
        }
        boolean outer = withinSync;
        withinSync |= !barriers.isEmpty();
        List<CallTree> own = follow(part, algorithm);
        withinSync = outer;
        if (call.buffers() == BufferKind.GPU
                && own.stream().noneMatch(inner -> inner.call().collective().isReduction())) {
            applyOperation(Optional.of(algorithm));
        }
        nested.addAll(own);
        synchronise(barriers, Extent.SYNC_AFTER, nested);
        synchronise(barriers, Extent.SYNC_SOMETIMES, nested);
        return List.copyOf(nested);
    }

    private void synchronise(List<SubCall> barriers, Extent when, List<CallTree> nested) {
        for (SubCall sub : barriers) {
            if (sub.extent() == when) {
                CallTree inner = of(sub);
                nested.add(inner);
                takeIn(sub, inner);
            }
        }
    }

    private void enterGpu(String serving) {
        copiedToHost = selector.copiesToHost(call, serving);
        String copier = "coll/" + GpuBuffers.component(release);
        if (!GpuBuffers.areRecognised(selector.configuration().parameters())) {
            doesNotKnow("Open MPI's GPU support is missing or switched off, so the CPU may touch the buffers");
        } else if (copiedToHost && !call.isContiguous()) {
            doesNotKnow(copier + " copies the wrong bytes of some derived datatypes");
        } else if (copiedToHost
                && call.collective() == REDUCE_SCATTER_BLOCK
                && call.common().inPlace()
                && call.commSize() > 1
                && release.has(SelectionTrait.GPU_COPY_TOO_SHORT)) {
            meetOnGpu(EnumSet.of(WRONG, CRASH), "in place, " + copier + " copies only the first block of the operand");
        }
    }

    private void applyOperation(Optional<SelectedAlgorithm> algorithm) {
        if (call.buffers() == BufferKind.HOST
                || copiedToHost
                || !call.collective().isReduction()
                || call.commSize() == 1
                || call.osuBytes() == 0) {
            return;
        }
        Outcome outcome = GpuBuffers.ofOperation(release, call, algorithm, madeAs.isPresent());
        if (outcome == CRASH) {
            meetOnGpu(
                    EnumSet.of(outcome),
                    "nothing copies the buffers to the host, so the CPU applies the operation to GPU memory");
        } else if (outcome == Outcome.UNKNOWN) {
            doesNotKnow("nothing copies the buffers to the host, so the CPU may apply the operation to GPU memory");
        }
    }

    private void meetOnGpu(Set<Outcome> outcomes, String why) {
        meet(CallFailure.early(call.collective(), Selection.Fatal.GPU_MEMORY, outcomes, why));
    }

    private List<CallTree> follow(Part part, SelectedAlgorithm algorithm) {
        List<CallTree> nested = new ArrayList<>();
        boolean retries = false;
        boolean even = call.layout().isEven(call.commSize());
        for (SubCall sub : algorithm.subCalls(release, copiedToHost ? call.withBuffers(BufferKind.HOST) : call)) {
            if (sub.extent() == Extent.RETRY ? !retries : retries && even && sub.onError() != RETRIED) {
                continue;
            }
            CallTree inner = of(sub);
            nested.add(inner);
            if (sub.on() == Communicator.SAME
                    && inner.hanFallback().filter(HanFallback::isForAll).isPresent()) {
                selector = selector.on(Communicator.WITHOUT_HAN);
            }
            if (sub.onError() == RETRIED && inner.returnsError()) {
                // Only some nodes may try again, and in place the first try has already changed the operand.
                settled &= even
                        && (retries
                                || sub.call().collective() == REDUCE
                                || !call.common().inPlace());
                retries = true;
                hanFallback = Optional.of(new HanFallback(
                        Reason.SUB_CALL_ERROR,
                        Optional.of((HanChoice) algorithm),
                        part.selection().decidedBy(),
                        false));
            } else {
                takeIn(sub, inner);
            }
        }
        return List.copyOf(nested);
    }

    private void takeIn(SubCall sub, CallTree inner) {
        settled &= inner.settled();
        unmodelled = unmodelled.or(inner::unmodelled);
        inner.failure().flatMap(known -> passedUp(sub, known)).ifPresent(this::meet);
    }

    private void doesNotKnow(String what) {
        unmodelled = unmodelled.or(() -> Optional.of(what + ", and collsim does not model that"));
    }

    /** A wrong result is noticed last, so anything that stops the call later takes its place. A crash in a lookup comes before any error. */
    private void meet(CallFailure next) {
        if (failure.isEmpty()
                || (next.isDirect()
                        && next.selection().equals(Selection.Fatal.NULL_TYPE_READ)
                        && failure.get().outcomes().stream().allMatch(Outcome::isError))
                || (failure.get().outcomes().equals(ONLY_WRONG)
                        && !next.outcomes().equals(ONLY_WRONG)
                        && !next.outcomes().contains(OK))
                || (failure.get().outcomes().contains(OK)
                        && !next.outcomes().contains(OK)
                        && failure.get().hazard().isPresent())) {
            failure = Optional.of(next);
        }
    }

    /** If nobody looks at an error code, the data is simply missing, if there is any. */
    private static Optional<CallFailure> passedUp(SubCall sub, CallFailure inner) {
        boolean moves = sub.call().blockBytes() > 0 || sub.call().collective() == BARRIER;
        List<Outcome> instead =
                sub.onError() == IGNORED && !moves ? List.of(OK) : sub.onError().outcomes();
        Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
        for (Outcome outcome : inner.outcomes()) {
            outcomes.addAll(outcome.isError() && !instead.isEmpty() ? instead : List.of(outcome));
        }
        if (sub.extent() == Extent.SYNC_SOMETIMES) {
            outcomes.add(OK);
        }
        List<SubCall> path = new ArrayList<>(List.of(sub));
        path.addAll(inner.path());
        return outcomes.equals(Set.of(OK))
                ? Optional.empty()
                : Optional.of(new CallFailure(
                        inner.collective(),
                        inner.selection(),
                        inner.hazard(),
                        Collections.unmodifiableSet(outcomes),
                        inner.why()
                                + (outcomes.equals(inner.outcomes())
                                        ? ""
                                        : sub.onError().sequel()),
                        inner.fault(),
                        List.copyOf(path)));
    }

    /** Whether two ranks describe the data that matters on them so alike that the catalogue's word holds. */
    private boolean movesAlike(Part part, Part other) {
        Arguments own = call.significant(part.rank());
        Arguments plain = call.significant(other.rank());
        boolean sameCounts = call.isUniform() || (own.equals(plain) && plain.sendCount() == plain.recvCount());
        if (!call.hasEvenBlocks()) {
            return sameCounts;
        }
        boolean sameBytes = own.sendBytes() == own.recvBytes() && own.recvBytes() == plain.recvBytes();
        return sameBytes
                && (sameCounts
                        || part.running()
                                .filter(algorithm -> !algorithm.needsEqualCounts(release))
                                .isPresent());
    }
}
