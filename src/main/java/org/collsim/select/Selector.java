package org.collsim.select;

import static org.collsim.catalogue.SubCall.Extent.SYNC_AFTER;
import static org.collsim.catalogue.SubCall.Extent.SYNC_BEFORE;
import static org.collsim.catalogue.SubCall.Extent.SYNC_SOMETIMES;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.GATHERV;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.mpi.Collective.SCATTERV;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.io.collect.Memo;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.select.Region.Cell;

/** Says what Open MPI selects under one configuration, for single calls and for whole regions. Thread-safe. */
public final class Selector {

    final Memo<List<Object>, List<CallTree>> setUpTrees = new Memo<>();
    private static final Set<Collective> SYNCED =
            Set.of(BCAST, EXSCAN, GATHER, GATHERV, REDUCE, REDUCE_SCATTER, SCAN, SCATTER, SCATTERV);

    private final Configuration configuration;
    private final Release release;
    private final Layout usual;
    private final Selector forSubCalls;
    private final Components components;
    private final Optional<Selection.Fatal> startupFailure;

    /** Compiled on first use, since most runs ask about one collective. */
    private final AtomicReferenceArray<Decision> decisions = new AtomicReferenceArray<>(2 * Collective.values().length);

    private final AtomicReferenceArray<Selector> byCommunicator;

    private Selector(Selector whole, Communicator communicator) {
        configuration = whole.configuration;
        release = whole.release;
        components = new Components(configuration, communicator);
        startupFailure = whole.startupFailure;
        byCommunicator = whole.byCommunicator;
        forSubCalls = communicator == Communicator.BELOW_HAN || communicator == Communicator.AGAIN ? whole : this;
        usual = configuration.layout();
    }

    private Selector(Configuration configuration) {
        this.configuration = configuration;
        release = configuration.release();
        components = new Components(configuration, Communicator.SAME);
        byCommunicator = new AtomicReferenceArray<>(Communicator.values().length);
        usual = configuration.layout();
        forSubCalls = this;
        startupFailure = components
                .fault()
                .or(() -> configuration
                        .rules()
                        .filter(_ -> configuration.tuned().useDynamicRules())
                        .flatMap(file -> readerCrash(file.text(), file.rejection())))
                .or(() -> configuration
                        .hanRules()
                        .filter(_ -> configuration.han().usesFile() && components.loadsHan())
                        .flatMap(file -> readerCrash(file.text(), file.rejection())))
                .map(fault -> new Selection.Fatal(CRASH, "the job stops in MPI_Init: " + fault));
    }

    private static Optional<String> readerCrash(RuleText text, Optional<Rejection> rejection) {
        return rejection
                .filter(why -> why.crash() == Rejection.Crash.YES)
                .map(why -> "the rule reader crashes at " + text.place(why.offset()) + ": " + why.message());
    }

    public static Selector of(Configuration configuration) {
        return new Selector(configuration);
    }

    public Configuration configuration() {
        return configuration;
    }

    public Release release() {
        return release;
    }

    /** The selector for another kind of communicator of the same job. */
    public Selector on(Communicator communicator) {
        if (communicator == Communicator.SAME) {
            return forSubCalls;
        }
        Selector other = byCommunicator.get(communicator.ordinal());
        if (other == null) {
            other = new Selector(this, communicator);
            byCommunicator.set(communicator.ordinal(), other);
        }
        return other;
    }

    /** Whether han comes before tuned on a communicator that spans nodes. */
    public boolean hanIsOn() {
        return components.hanIsOn();
    }

    /** Whether coll/cuda or coll/accelerator copies a call's GPU buffers to the host before that component gets it. */
    boolean copiesToHost(Call call, String serving) {
        return call.blocking()
                && GpuBuffers.areRecognised(configuration.parameters())
                && GpuBuffers.areCopied(configuration.parameters(), call)
                && components.wraps(GpuBuffers.component(release), serving, call.collective());
    }

    /** The barriers that coll/sync adds to a call that this component serves. */
    List<SubCall> syncBarriers(Call call, String serving) {
        int before = configuration.parameters().integer("coll_sync_barrier_before", 0);
        int after = configuration.parameters().integer("coll_sync_barrier_after", 0);
        Collective collective = call.collective();
        if ((before < 1 && after < 1)
                || !call.blocking()
                || call.commSize() == 1
                || !SYNCED.contains(collective)
                || !components.wraps("sync", serving, collective)) {
            return List.of();
        }
        Call barrier = Call.of(BARRIER, call.commSize(), 0, 0).withLayout(call.layout());
        // Sync calls the barrier that was in place when it was stacked, and not that of a component above it.
        Communicator on = components.wraps("sync", "tuned", BARRIER) && components.wraps("sync", "han", BARRIER)
                ? Communicator.SAME
                : Communicator.BELOW_SYNC;
        return Stream.of(SYNC_BEFORE, SYNC_AFTER, SYNC_SOMETIMES)
                .filter(when -> when == SYNC_SOMETIMES
                        ? before != 1 && after != 1
                        : (when == SYNC_BEFORE ? before : after) == 1)
                .map(when -> new SubCall(barrier, on, when, OnError.PASSED_ON, 0, 1))
                .toList();
    }

    /** Why no call is ever made, if the job does not get past {@code MPI_Init}. */
    public Optional<Selection.Fatal> startupFailure() {
        return startupFailure;
    }

    /** What the root selects, which is what all ranks select if they pass the same arguments. */
    public Selection select(Call call) {
        return select(call, call.root());
    }

    /** What one rank selects, from its own arguments alone. */
    public Selection select(Call call, int rank) {
        if (startupFailure.isPresent()) {
            return startupFailure.get();
        }
        call.layout().or(usual).requireServes(call.commSize());
        Selection shortcut = Shortcuts.of(release, call, rank);
        return shortcut != null
                ? shortcut
                : decision(call.collective(), call.blocking()).select(call, rank);
    }

    /**
     * Cuts a region into disjoint cells that cover it, in each of which the selection is constant. The layout is the
     * configuration's; a listed one leaves only its own number of ranks.
     */
    public void split(Region region, Consumer<Cell> cells) {
        Decision.descend(decision(region.collective(), true), served(region), cells);
    }

    /** The same for the {@code MPI_I...} forms. */
    public void splitNonBlocking(Region region, Consumer<Cell> cells) {
        Decision.descend(decision(region.collective(), false), served(region), cells);
    }

    /** How han passes a call on to the component that {@link #select} names, if it does. */
    public Optional<HanFallback> hanFallback(Call call) {
        return startupFailure.isPresent() || Shortcuts.of(release, call, call.root()) != null
                ? Optional.empty()
                : decision(call.collective(), call.blocking()).hanFallback(call);
    }

    private Region served(Region region) {
        OptionalInt only = usual.listedRanks();
        return only.isEmpty() ? region : region.exactly(RANKS, only.getAsInt());
    }

    /** The cells of {@link #split}, as a list. */
    public List<Cell> cells(Region region) {
        List<Cell> cells = new ArrayList<>();
        split(region, cells::add);
        return cells;
    }

    /** The cell of {@link Region#all} that holds a plain call; empty if the call is in no region. */
    public Optional<Cell> cellOf(Call call) {
        if (!call.layout().or(usual).equals(usual)) {
            return of(configuration.withLayout(call.layout())).cellOf(call);
        }
        Cell cell = decision(call.collective(), call.blocking()).locate(served(Region.all(call.collective())), call);
        return cell.region().contains(call) ? Optional.of(cell) : Optional.empty();
    }

    private Decision decision(Collective collective, boolean blocking) {
        int slot = 2 * collective.ordinal() + (blocking ? 0 : 1);
        Decision decision = decisions.get(slot);
        if (decision == null) {
            decision = startupFailure.isPresent()
                    ? new Decision.Leaf(startupFailure.get())
                    : components.compile(collective, blocking);
            decisions.set(slot, decision);
        }
        return decision;
    }

    /** The component that copies GPU buffers through the host. */
    public String gpuCopier() {
        return GpuBuffers.component(release);
    }
}
