package org.collsim.select;

import static java.util.Comparator.comparing;
import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.HanChoice.Misrouted;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Region.Cell;
import org.jspecify.annotations.Nullable;

/**
 * The regions in which calls fail, in their own algorithm or in a sub-call. This knows where a verdict can change, and
 * leaves the verdict to the {@link CallTree}. Known faults that hit scattered calls are no regions. Not thread-safe.
 */
public final class FailingRegions {
    /**
     * Calls that fail alike.
     *
     * @param only if just some sizes of the region fail, one call that does
     */
    public record Failing(Region region, CallFailure failure, Optional<Call> only) {
        Failing(Region region, CallFailure failure) {
            this(region, failure, Optional.empty());
        }

        public boolean some() {
            return only.isPresent();
        }

        /** A call that fails. */
        public Call example() {
            return only.or(region::smallestCall).orElseThrow();
        }
    }

    private record Level(Communicator communicator, Layout layout) {}

    /** What an algorithm does in some calls. The sub-calls are those of the smallest. */
    private record Behaviour(Region region, Optional<AlgorithmFailure> failure, List<SubCall> subCalls) {
        boolean actsLike(Behaviour other) {
            return failure.equals(other.failure) && shapes().equals(other.shapes());
        }

        private List<String> shapes() {
            return subCalls.stream()
                    .map(sub -> sub.call().name() + sub.on() + sub.extent())
                    .toList();
        }
    }

    /** All that the hazards and fallbacks of a call of ordinary size depend on. */
    private static final List<Condition> CUTS = List.of(
            Condition.NON_COMMUTATIVE,
            new Condition.Limit(TYPE_BYTES, 1, true),
            new Condition.Limit(RANKS, 3, true),
            Condition.Line.COUNT_BELOW_RANKS);

    private final Selector selector;
    private final Release release;
    private final Map<SelectedAlgorithm, List<Behaviour>> pieces = new HashMap<>();
    private final Map<Collective, Boolean> failsAnywhere = new EnumMap<>(Collective.class);
    private final Map<Region, List<Failing>> known = new HashMap<>();
    private final Map<Level, FailingRegions> levels;
    private final Communicator communicator;
    private final @Nullable HanFailures han;

    public FailingRegions(Selector selector) {
        this(selector, Communicator.SAME, new HashMap<>());
    }

    private FailingRegions(Selector selector, Communicator communicator, Map<Level, FailingRegions> levels) {
        this.selector = selector;
        this.communicator = communicator;
        this.levels = levels;
        release = selector.release();
        Layout layout = selector.configuration().layout();
        levels.put(new Level(communicator, layout), this);
        han = communicator == Communicator.SAME && layout.isKnown() && selector.hanIsOn()
                ? new HanFailures(this, selector)
                : null;
    }

    public Selector selector() {
        return selector;
    }

    /** The same for another kind of communicator or another layout. They share what they have found. */
    public FailingRegions on(Communicator other, Layout layout) {
        FailingRegions level = levels.get(new Level(other, layout));
        return level != null
                ? level
                : new FailingRegions(
                        other == Communicator.SAME
                                ? Selector.of(selector.configuration().withLayout(layout))
                                : on(Communicator.SAME, layout).selector.on(other),
                        other,
                        levels);
    }

    /** The failing parts of a region. They may overlap; the later one is then what the call meets. */
    public List<Failing> in(Region region) {
        List<Failing> earlier = known.get(region);
        if (earlier != null) {
            return earlier;
        }
        List<Failing> failing = new ArrayList<>();
        Communicator same = communicator == Communicator.BELOW_HAN ? Communicator.SAME : communicator;
        selector.split(region, cell -> {
            if (han == null || !han.examine(cell, failing)) {
                examine(cell, same, failing);
            }
            followSync(cell, failing);
        });
        failing.sort(comparing(each -> !each.some()));
        known.put(region, List.copyOf(failing));
        return failing;
    }

    /** @param same what the cell's own communicator is to its sub-calls */
    void examine(Cell cell, Communicator same, List<Failing> failing) {
        Selection selection = cell.selection();
        Collective collective = cell.region().collective();
        SelectedAlgorithm algorithm = selection.algorithm().orElse(null);
        if (algorithm == null) {
            CallFailure.of(release, collective, selection)
                    .ifPresent(failure -> failing.add(new Failing(cell.region(), failure)));
            return;
        }
        if (algorithm instanceof Misrouted) {
            confirm(cell.region(), false, cell.region().smallestCall().orElseThrow(), failing);
            return;
        }
        for (Behaviour piece : pieces.computeIfAbsent(algorithm, key -> notable(key, collective))) {
            Region both = cell.region().intersect(piece.region);
            if (!both.isEmpty()) {
                piece.failure.ifPresent(
                        failure -> failing.add(new Failing(both, CallFailure.of(collective, selection, failure))));
                piece.subCalls.forEach(sub -> follow(
                        both,
                        sub,
                        on(
                                sub.on() == Communicator.SAME ? same : sub.on(),
                                selector.configuration().layout()),
                        failing));
            }
        }
    }

    /** A failing barrier breaks the calls that coll/sync adds it to, whatever their size. */
    private void followSync(Cell cell, List<Failing> failing) {
        Call any = Call.of(cell.region().collective(), 2, 1, 1);
        List<SubCall> added = selector.syncBarriers(any, cell.selection().component());
        if (added.isEmpty()) {
            return;
        }
        Communicator below = added.getFirst().on();
        FailingRegions level = below == Communicator.SAME
                ? this
                : on(below, selector.configuration().layout());
        for (Failing barrier : level.in(Region.all(BARRIER))) {
            Region callers =
                    cell.region().narrow(RANKS, barrier.region.ranks()).narrow(barrier.region.rankConditions());
            callers.smallestCall().ifPresent(call -> confirm(callers, barrier.some(), call, failing));
        }
    }

    private List<Behaviour> notable(SelectedAlgorithm algorithm, Collective collective) {
        List<Behaviour> all = new ArrayList<>(cut(algorithm, Region.all(collective), 0));
        all.removeIf(piece -> piece.failure.isEmpty() && piece.subCalls.isEmpty());
        return all;
    }

    /** Makes each of the cuts from that one on, where it matters. */
    private List<Behaviour> cut(SelectedAlgorithm algorithm, Region region, int next) {
        Call smallest = region.smallestCall().orElse(null);
        if (smallest == null) {
            return List.of();
        }
        if (next == CUTS.size()) {
            List<Fallback> chain = algorithm.fallbacks(release, smallest, 0);
            SelectedAlgorithm running =
                    chain.isEmpty() ? algorithm : chain.getLast().to();
            return List.of(new Behaviour(
                    region,
                    running.failure(release, smallest)
                            .filter(failure -> !failure.hazard().isScattered()),
                    running.subCalls(release, smallest)));
        }
        List<Behaviour> within = cut(algorithm, region.narrow(CUTS.get(next)), next + 1);
        List<Behaviour> both =
                new ArrayList<>(cut(algorithm, region.narrow(CUTS.get(next).negate()), next + 1));
        both.addAll(within);
        return both.stream().allMatch(both.getFirst()::actsLike)
                ? List.of(new Behaviour(region, both.getFirst().failure, both.getFirst().subCalls))
                : both;
    }

    private boolean failsAnywhere(Collective collective) {
        if (!failsAnywhere.containsKey(collective)) {
            failsAnywhere.put(collective, !in(Region.all(collective)).isEmpty());
        }
        return failsAnywhere.getOrDefault(collective, false);
    }

    private void follow(Region outer, SubCall sub, FailingRegions level, List<Failing> failing) {
        Collective called = sub.call().collective();
        if (!level.failsAnywhere(called)) {
            return;
        }
        boolean allBlocks = sub.extent() == Extent.ALL_BLOCKS;
        Region reach = Region.all(called)
                .narrow(RANKS, outer.ranks())
                .narrow(BLOCK_BYTES, outer.interval(allBlocks ? TOTAL_BYTES : BLOCK_BYTES));
        // The default allgatherv broadcasts everything as one element.
        boolean oneElement = outer.collective() == ALLGATHERV;
        for (Failing inner : level.in(reach)) {
            Region calls = oneElement ? asOneElement(inner.region) : inner.region;
            Region callers = callersOf(calls, outer, allBlocks);
            Stream.concat(
                            inner.only.stream()
                                    .flatMap(call ->
                                            callersOf(calls.exactly(BLOCK_BYTES, call.blockBytes()), outer, allBlocks)
                                                    .smallestCall()
                                                    .stream()),
                            callers.smallestCall().stream())
                    .findFirst()
                    .ifPresent(call -> confirm(callers, inner.some(), call, failing));
        }
    }

    /** Keeps a region if the tree of its example has failure. */
    void confirm(Region region, boolean some, Call example, List<Failing> failing) {
        CallTree.of(selector, example)
                .failure()
                .ifPresent(failure ->
                        failing.add(new Failing(region, failure, some ? Optional.of(example) : Optional.empty())));
    }

    /** The calls whose bytes, taken as one element, lie in a region. */
    private static Region asOneElement(Region region) {
        Interval types = region.interval(TYPE_BYTES);
        return region.with(TYPE_BYTES, Interval.ALL)
                .narrow(BLOCK_BYTES, types.reachesIntLimit() ? Interval.from(types.min()) : types);
    }

    /** The calls of a region whose sub-call lies in another. */
    private static Region callersOf(Region inner, Region outer, boolean allBlocks) {
        return outer.narrow(RANKS, inner.ranks())
                .narrow(COMMUTATIVE, inner.collective().isReduction() ? inner.interval(COMMUTATIVE) : Interval.ALL)
                .narrow(TYPE_BYTES, inner.interval(TYPE_BYTES))
                .narrow(allBlocks ? TOTAL_BYTES : BLOCK_BYTES, inner.interval(BLOCK_BYTES))
                .narrow(TOTAL_BYTES, inner.interval(TOTAL_BYTES))
                .narrow(TYPE_BYTES_TIMES_RANKS, inner.interval(TYPE_BYTES_TIMES_RANKS))
                .narrow(allBlocks ? inner.rankConditions() : inner.conditions());
    }
}
