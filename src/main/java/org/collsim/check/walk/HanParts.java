package org.collsim.check.walk;

import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.RETRY;
import static org.collsim.catalogue.SubCall.Extent.SET_UP;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.check.map.Axis;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.SubSelection;
import org.collsim.check.map.Source;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.FailingRegions;
import org.collsim.select.HanPieces;
import org.collsim.select.Interval;
import org.collsim.select.Interval.IntervalMap;
import org.collsim.select.Interval.IntervalMap.Stretch;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** What han's sub-calls select under one configuration and its layout, for whole regions. Not thread-safe. */
public final class HanParts {
    /** Numbers of ranks within which no sub-call's thresholds begin or end, and whether they also stay in place. */
    record RowRanks(Interval ranks, boolean steady) {}

    /** The sub-calls of some sizes, and what collsim does not model in them. */
    record Parts(List<SubSelection> subCalls, Optional<String> unmodelled) {
        static final Parts NONE = new Parts(List.of(), Optional.empty());
    }

    /** Libnbc has a threshold at every power of two; from so many nodes on, one row stands for the rest. */
    private static final int MANY_NODES = 8192;

    private final FailingRegions levels;
    private final Layout layout;
    private final Release release;
    private final HanPieces pieces;
    private final Map<List<?>, List<Cell>> known = new HashMap<>();

    /** @param levels it holds the selector of each of han's communicators */
    public HanParts(FailingRegions levels) {
        this.levels = levels;
        layout = levels.selector().configuration().layout();
        release = levels.selector().release();
        pieces = new HanPieces(layout);
    }

    /** Such as {@code ireduce across nodes}. */
    public static String name(SubCall sub) {
        return sub.call().name()
                + (sub.extent() == SET_UP ? " of han's set-up" : "")
                + (sub.isWithinNode() ? " within a node" : sub.isAcrossNodes() ? " across nodes" : "");
    }

    public Selector selectorOf(SubCall sub) {
        return levels.on(sub.on(), pieces.layoutOf(sub)).selector();
    }

    /** Cuts a region of such sub-calls. */
    public void split(SubCall sub, Region region, Consumer<Cell> cells) {
        if (sub.call().blocking()) {
            selectorOf(sub).split(region, cells);
        } else {
            selectorOf(sub).splitNonBlocking(region, cells);
        }
    }

    /** The sub-calls of a full segment, on the fullest node, and any that only the last segment makes. */
    public List<SubCall> of(HanChoice choice, Call call) {
        Map<String, SubCall> byName = new LinkedHashMap<>();
        for (SubCall sub : choice.subCalls(release, call.withLayout(layout))) {
            if (sub.extent() != RETRY) {
                byName.merge(
                        name(sub),
                        sub,
                        (one, other) -> other.extent() != LAST_SEGMENT
                                        && (one.extent() == LAST_SEGMENT
                                                || other.call().commSize()
                                                        > one.call().commSize())
                                ? other
                                : one);
            }
        }
        return List.copyOf(byName.values());
    }

    Set<RowRanks> bands(HanChoice choice, Axis axis, int ranks) {
        Set<RowRanks> bands = new HashSet<>();
        long most = layout.ranksPerNode();
        for (SubCall sub : of(choice, axis.callAt(choice.collective(), ranks, Long.MAX_VALUE))) {
            if (layout.isByNode() || sub.extent() == ALL_BLOCKS) {
                return Set.of(new RowRanks(Interval.from(2), false));
            }
            for (Cell cell : sub.isAcrossNodes() ? cells(sub, Interval.from(2)) : List.<Cell>of()) {
                Interval nodes = cell.region().ranks();
                boolean far = !sub.call().blocking() && nodes.min() >= MANY_NODES;
                bands.add(
                        far
                                ? new RowRanks(Interval.from((MANY_NODES - 1) * most + 1), false)
                                : new RowRanks(
                                        new Interval((nodes.min() - 1) * most + 1, nodes.max() * most),
                                        axis.isSteady(cell.region())));
            }
        }
        return Collections.unmodifiableSet(bands);
    }

    /** Cuts sizes wherever a sub-call may change, and asks about the first call of each piece. */
    List<Stretch<Parts>> at(HanChoice choice, Axis axis, int ranks, Interval sizes) {
        Collective collective = choice.collective();
        long full = choice.elementsPerSegment(Integer.MAX_VALUE, axis.typeBytes()) * axis.typeBytes();
        NavigableSet<Long> starts = new TreeSet<>(List.of(
                sizes.min(),
                firstWith(
                        axis,
                        collective,
                        ranks,
                        call -> choice.unmodelled(release, call).isPresent())));
        if (choice.segmentBytes() > 0) {
            starts.addAll(List.of(choice.segmentBytes() + 1, full + 1, 2 * full));
        }
        long pipelined = firstWith(axis, collective, ranks, call -> choice.isLargeAllgather(release, call));
        starts.add(pipelined);
        for (SubCall sub : Stream.of(pipelined - 1, Long.MAX_VALUE)
                .flatMap(bytes -> of(choice, axis.callAt(collective, ranks, bytes)).stream())
                .toList()) {
            int size = sub.call().commSize();
            long factor = sub.extent() == ALL_BLOCKS
                    ? ranks
                    : sub.extent() == NODE_BLOCKS ? layout.low(0, ranks).size() : 1;
            for (Cell cell : cells(sub, Interval.of(size))) {
                long start = Math.min(
                        choice.segmentBytes() > 0 ? full : Long.MAX_VALUE,
                        axis.at(cell.region(), size).dividedBy(factor).min());
                starts.add(start);
                // With two segments, a non-blocking call carries only the second.
                starts.add(choice.segmentBytes() > 0 && !sub.call().blocking() ? full + start : start);
            }
        }
        IntervalMap<Parts> sizeMap = new IntervalMap<>(Parts.NONE);
        for (long start : starts.subSet(sizes.min(), true, sizes.max(), true)) {
            sizeMap.paint(
                    Interval.from(start),
                    parts(choice, axis.callAt(collective, ranks, start).withLayout(layout)));
        }
        return sizeMap.stretches(sizes);
    }

    private Parts parts(HanChoice choice, Call call) {
        Optional<String> unmodelled = choice.unmodelled(release, call);
        List<SubSelection> selections = new ArrayList<>();
        for (SubCall sub : unmodelled.isPresent() ? List.<SubCall>of() : of(choice, call)) {
            Selector selector = selectorOf(sub);
            Selection selection = selector.select(sub.call());
            selections.add(new SubSelection(
                    name(sub),
                    selection,
                    Source.of(selector, selection, Optional.of(sub.call())),
                    CallTree.of(selector, sub.call())
                            .failure()
                            .filter(failure -> failure.fault().isEmpty())
                            .map(failure -> new Failure(failure.outcomes(), failure.account()))));
            unmodelled = unmodelled.or(() -> unmodelled(selection));
        }
        return new Parts(List.copyOf(selections), unmodelled);
    }

    static Optional<String> unmodelled(Selection selection) {
        return selection
                .otherComponent()
                .filter(any -> selection.algorithm().isEmpty())
                .map(name -> name + " serves it");
    }

    /** The first size with a property that all larger ones have too. */
    private long firstWith(Axis axis, Collective collective, int ranks, Predicate<Call> property) {
        long first = 1L << Integer.SIZE;
        for (long step = first / 2; step > 0; step /= 2) {
            first -= property.test(axis.callAt(collective, ranks, first - step).withLayout(layout)) ? step : 0;
        }
        return first;
    }

    private List<Cell> cells(SubCall sub, Interval ranks) {
        return known.computeIfAbsent(List.of(sub.on(), sub.call().name(), ranks), key -> {
            List<Cell> cells = new ArrayList<>();
            split(
                    sub,
                    Region.all(sub.call().collective()).exactly(COMMUTATIVE, 1).narrow(RANKS, ranks),
                    cells::add);
            return cells;
        });
    }
}
