package org.collsim.check.safety;

import static java.util.stream.Collectors.toSet;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.OK;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.catalogue.HanLevel;
import org.collsim.check.map.Scope;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.rules.Block;
import org.collsim.rules.HanFile.HanBlock;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier.Trials;

/**
 * The one test of whether a change of settings is safe: no legal call that may work without it may fail, or become
 * unknown, with it. It asks the same judge as {@code explain} about each {@link CallKind}, and knows no bug itself.
 */
public final class Safety {
    /** A legal call that a change breaks, with what the judge says of it afterwards. */
    public record Breakage(CallKind kind, CallTree after) {
        public Call call() {
            return after.call();
        }

        /** The promise that rules the call out, if one does. */
        public Optional<Assumption> ruledOutBy() {
            return kind.ruledOutBy(call().collective());
        }

        /** Such as {@code allreduce on 8 ranks may fail if the operation is not commutative}. */
        @Override
        public String toString() {
            return (call().name()
                            + (call().collective() == BARRIER ? "" : " of " + Sizes.format(call().blockBytes()))
                            + " on " + call().commSize() + " ranks "
                            + (after.outcomes().contains(Outcome.UNKNOWN) ? "is not known to work " : "may fail ")
                            + kind.condition())
                    .strip();
        }
    }

    static final int TYPE_BYTES = 8;

    /** Nodes that are full, dealt round-robin, and uneven, for a configuration that may be used on any. */
    private static final List<Layout> ACROSS_NODES = List.of(new Layout(2), Layout.byNode(4), new Layout(3));

    /** Beside these, each number of ranks at which a file's block starts is tried, up to {@link #MOST_BLOCKS} of them. */
    private static final List<Integer> USUAL_RANKS = List.of(3, 4, 8, 16);

    private static final int MOST_BLOCKS = 8;

    private final Selector before;
    private final Set<Assumption> assumed;
    private final BufferKind buffers;

    /** By choice, ranks and kind of call. Assumptions only leave kinds out, so {@link #assuming} shares this. */
    final Map<List<Object>, Boolean> passes;

    /** @param before the configuration without the change */
    public Safety(Configuration before, Set<Assumption> assumed, BufferKind buffers) {
        this(Selector.of(before.withLayout(Layout.UNKNOWN)), assumed, buffers, new ConcurrentHashMap<>());
    }

    /** For the assumptions and buffers of a scope. */
    public Safety(Configuration before, Scope scope) {
        this(before, scope.assumed(), scope.buffers());
    }

    private Safety(Selector before, Set<Assumption> assumed, BufferKind buffers, Map<List<Object>, Boolean> passes) {
        this.passes = passes;
        this.before = before;
        this.assumed = assumed;
        this.buffers = buffers;
    }

    public Safety assuming(Set<Assumption> more) {
        return new Safety(before, Stream.concat(assumed.stream(), more.stream()).collect(toSet()), buffers, passes);
    }

    /** What tuned's rules for a collective may say. */
    public RuleSafety ofRules(Collective collective) {
        return new RuleSafety(this, collective);
    }

    Selector before() {
        return before;
    }

    List<CallKind> kinds(Collective collective) {
        return CallKind.of(collective, assumed);
    }

    /** A plain call in each memory that the programs use. */
    List<Call> inEachMemory(Call plain) {
        return buffers == BufferKind.HOST ? List.of(plain) : List.of(plain, plain.withBuffers(buffers));
    }

    /** The call on one node, and where han may act also across nodes. */
    static List<Call> placements(Call plain, boolean hanIsOn) {
        List<Call> placed = new ArrayList<>(List.of(plain));
        ACROSS_NODES.stream()
                .filter(layout -> hanIsOn && layout.spansNodes(plain.commSize()))
                .forEach(layout -> placed.add(plain.withLayout(layout)));
        return placed;
    }

    /** The first legal call with the ranks, layout and size of a plain one that another configuration breaks. */
    public Optional<Breakage> broken(Selector after, Call plain) {
        for (Call placed : inEachMemory(plain)) {
            for (CallKind kind : kinds(plain.collective())) {
                CallTree then = CallTree.of(after, kind.apply(placed));
                if (!then.works() && isWorse(after, then)) {
                    return Optional.of(new Breakage(kind, then));
                }
            }
        }
        return Optional.empty();
    }

    /** The same for each collective, over all sizes and layouts and a range of ranks: one breakage for each that has any. */
    public List<Breakage> broken(Configuration after, List<Collective> collectives) {
        Selector changed = Selector.of(after.withLayout(Layout.UNKNOWN));
        boolean hanIsOn = changed.hanIsOn() || before.hanIsOn();
        return collectives.parallelStream()
                .flatMap(collective -> rankCounts(after, collective).stream()
                        .flatMap(ranks -> sizes(collective, ranks))
                        .flatMap(plain -> placements(plain, hanIsOn).stream())
                        .filter(plain -> mayDiffer(changed, plain))
                        .flatMap(plain -> broken(changed, plain).stream())
                        .findFirst()
                        .stream())
                .toList();
    }

    /** Plain calls from one element up to 2^31 in all, each four times the last, with the last rank as the root. */
    static Stream<Call> sizes(Collective collective, int ranks) {
        if (collective == BARRIER) {
            return Stream.of(Call.of(collective, ranks, 0, 0));
        }
        long most = Integer.MAX_VALUE / (collective.hasBlockPerRank() ? ranks : 1);
        return LongStream.iterate(1, count -> count <= most, count -> 4 * count + 1)
                .mapToObj(count -> Call.of(collective, ranks, (int) count, TYPE_BYTES)
                        .withRoot(collective.isRooted() ? ranks - 1 : 0));
    }

    /** Tuned's lookup itself can break a call, so a collective with rules is always examined. */
    private boolean mayDiffer(Selector after, Call plain) {
        return after.configuration().section(plain.collective()).isPresent()
                || !runsAlike(CallTree.of(after, plain), CallTree.of(before, plain));
    }

    private boolean isWorse(Selector after, CallTree then) {
        CallTree now = CallTree.of(before, then.call());
        boolean failedAlready =
                now.failure().isPresent() && now.outcomes().stream().allMatch(Outcome::isFailure);
        // What was unknown before is no worse for staying so, unless a modelled algorithm has been replaced.
        boolean staysUnknown = now.unmodelled().isPresent()
                && then.failure().isEmpty()
                && (now.root().running().isEmpty()
                        || (now.root().running().equals(then.root().running())
                                && now.unmodelled().equals(then.unmodelled())));
        if (failedAlready
                || staysUnknown
                || (runsAlike(then, now) && then.outcomes().equals(now.outcomes()))) {
            return false;
        }
        // Where the ranks' arguments already differ in a way that matters, only running the call can tell.
        return now.settled()
                || (!Trials.outcomes(after, then).equals(Set.of(OK))
                        && Trials.outcomes(before, now).contains(OK));
    }

    private static boolean runsAlike(CallTree one, CallTree other) {
        return one.algorithms().equals(other.algorithms())
                && one.failure().isPresent() == other.failure().isPresent();
    }

    private static SortedSet<Integer> rankCounts(Configuration configuration, Collective collective) {
        List<Integer> starts = Stream.concat(
                        configuration.section(collective).stream()
                                .flatMap(section -> section.blocks().stream())
                                .map(Block::minRanks),
                        configuration.hanRules().stream()
                                .flatMap(file -> file.blocks(collective, HanLevel.GLOBAL_COMMUNICATOR).stream())
                                .map(HanBlock::minRanks))
                .filter(ranks -> ranks >= 2 && ranks <= 1 << 20)
                .toList();
        SortedSet<Integer> counts = new TreeSet<>(USUAL_RANKS);
        int tried = Math.min(MOST_BLOCKS, starts.size());
        IntStream.range(0, tried).forEach(i -> counts.add(starts.get((int) ((long) i * starts.size() / tried))));
        return counts;
    }
}
