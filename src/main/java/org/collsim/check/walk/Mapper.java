package org.collsim.check.walk;

import static org.collsim.mpi.Outcome.OK;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.HanChoice;
import org.collsim.check.map.Axis;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Fill;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.check.walk.HanParts.RowRanks;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Condition;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation.Lookup;
import org.collsim.select.FailingRegions;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Interval;
import org.collsim.select.Interval.IntervalMap;
import org.collsim.select.Interval.IntervalMap.Stretch;
import org.collsim.select.Interval.RankBand;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.jspecify.annotations.Nullable;

/** Draws {@link DecisionMap}s from a configuration's thresholds, for calls in which all ranks pass the same. */
public final class Mapper {
    /** Where thresholds move with the ranks, the powers of two up to here get a row each: of ranks on one node, else of nodes. */
    private static final int LARGEST_SAMPLE = 4096;

    private static final long LARGEST_DRAWN_BYTES = 1 << 24;

    private static final Failure WRAPS = new Failure(
            Set.of(Outcome.UNKNOWN), "count times ranks wraps at 32 bits in the lookup, so any rule may apply");

    /** A region with one of the three things that a span says; with none, it only marks where han's sub-calls change. */
    private record Layer(
            Region region,
            boolean steady,
            @Nullable Selected selected,
            @Nullable Failure failure,
            @Nullable Failure risk) {}

    private record Selected(Selection selection, Source source) {}

    private final Selector selector;
    private final boolean commutative;
    private final OptionalLong typeBytes;
    private final FailingRegions failures;
    private final HanParts han;
    private final Layout layout;

    /** For a commutative operation and the datatypes of a benchmark. */
    public Mapper(Configuration configuration) {
        this(configuration, true, OptionalLong.empty());
    }

    /** @param typeBytes the datatype, where the decision looks at it or at the count */
    public Mapper(Configuration configuration, boolean commutative, OptionalLong typeBytes) {
        Axis.requireTypeBytes(typeBytes.orElse(1));
        this.commutative = commutative;
        this.typeBytes = typeBytes;
        selector = Selector.of(configuration);
        failures = new FailingRegions(selector);
        han = new HanParts(failures);
        layout = configuration.layout();
    }

    public List<DecisionMap> maps(Scope scope) {
        return scope.collectives().stream()
                .map(collective -> map(collective, scope))
                .toList();
    }

    public DecisionMap map(Collective collective, Scope scope) {
        scope.requireFits(layout);
        Axis axis = Axis.usual(collective, typeBytes.orElse(Axis.usualTypeBytes(collective)));
        Map<Interval, List<Layer>> layers = new LinkedHashMap<>();
        for (Interval ranks : scope.ranks()) {
            layers.put(ranks, layers(collective, ranks, axis, scope.commutativeOnly()));
        }
        long oneNode = layout.isKnown() ? layout.ranksPerNode() : Integer.MAX_VALUE;
        Set<Condition> fills = Set.of(Fill.EVEN.condition(layout), Fill.UNEVEN.condition(layout));
        boolean fillMatters = layout.isKnown()
                && layers.values().stream()
                        .flatMap(List::stream)
                        .anyMatch(layer -> !Collections.disjoint(layer.region.conditions(), fills));
        List<Row> rows = new ArrayList<>();
        layers.forEach((ranks, own) -> addRows(ranks.intersect(Interval.upTo(oneNode)), Fill.ANY, own, axis, rows));
        for (Fill fill :
                fillMatters && layout.listedRanks().isEmpty() ? List.of(Fill.EVEN, Fill.UNEVEN) : List.of(Fill.ANY)) {
            layers.forEach((ranks, own) ->
                    addRows(ranks.intersect(Interval.from(oneNode + 1)), fill, filled(own, fill), axis, rows));
        }
        return new DecisionMap(collective, axis, rows);
    }

    /** The layers that ranks of one fill can lie in, without that condition. */
    private List<Layer> filled(List<Layer> layers, Fill fill) {
        Condition own = fill.condition(layout);
        return fill == Fill.ANY
                ? layers
                : layers.stream()
                        .filter(layer -> !layer.region.conditions().contains(own.negate()))
                        .map(layer -> new Layer(
                                layer.region.without(own), layer.steady, layer.selected, layer.failure, layer.risk))
                        .toList();
    }

    private List<Layer> layers(Collective collective, Interval ranks, Axis axis, boolean commutativeOnly) {
        Region sized = Region.all(collective).narrow(RANKS, ranks);
        Region calls = sized.exactly(COMMUTATIVE, commutative || !collective.isReduction() ? 1 : 0);
        List<Layer> layers = new ArrayList<>();
        Set<List<?>> marked = new HashSet<>();
        selector.split(calls, cell -> {
            Region region = axis.forType(cell.region());
            layers.add(new Layer(region, true, new Selected(cell.selection(), Source.of(selector, cell)), null, null));
            if (cell.selection().algorithm().orElse(null) instanceof HanChoice choice
                    && marked.add(List.of(choice, region.ranks(), region.conditions()))) {
                Region whole = calls.narrow(RANKS, region.ranks()).narrow(region.conditions());
                for (RowRanks band : han.bands(
                        choice, axis, cell.region().smallestCall().orElseThrow().commSize())) {
                    layers.add(new Layer(whole.narrow(RANKS, band.ranks()), band.steady(), null, null, null));
                }
            }
        });
        for (Failing each : failures.in(calls.withData())) {
            layers.add(new Layer(axis.forType(each.region()), true, null, failure(each), null));
        }
        if (Lookup.mayWrap(selector.configuration(), collective)) {
            Region wrapped = calls.atLeast(TOTAL_BYTES, axis.typeBytes() << 31);
            layers.add(new Layer(wrapped, true, null, WRAPS, null));
        }
        if (commutative && collective.isReduction() && !commutativeOnly) {
            for (Failing each :
                    failures.in(sized.narrow(Condition.NON_COMMUTATIVE).withData())) {
                // A risk also covers the few small counts for which the algorithm falls back to a safe one.
                Region region = each.region().without(Condition.Line.COUNT_BELOW_RANKS.negate());
                layers.add(new Layer(axis.forType(region), true, null, null, failure(each)));
            }
        }
        return layers;
    }

    private static Failure failure(Failing failing) {
        Set<Outcome> outcomes = EnumSet.copyOf(failing.failure().outcomes());
        if (failing.some()) {
            outcomes.add(OK);
        }
        return new Failure(
                outcomes,
                (failing.some() ? "for only some of these sizes, " : "")
                        + failing.failure().account());
    }

    private void addRows(Interval whole, Fill fill, List<Layer> layers, Axis axis, List<Row> rows) {
        for (RankBand<Layer> band : whole.isEmpty()
                ? List.<RankBand<Layer>>of()
                : RankBand.cut(whole, layers, layer -> layer.region.ranks())) {
            Interval ranks = band.things().isEmpty() ? Interval.upTo(-1) : fill.within(layout, band.ranks());
            if (ranks.isEmpty()) {
                continue;
            }
            if (band.things().stream().allMatch(layer -> layer.steady && axis.isSteady(layer.region))) {
                new Row(ranks, false, spans(band.things(), axis, (int) ranks.min()), layout, fill).addTo(rows);
                continue;
            }
            SortedSet<Long> samples = samples(ranks, fill, band.things());
            for (long sample : samples) {
                Interval rest = fill.within(layout, new Interval(sample + 1, ranks.max()));
                boolean skips = !rest.isEmpty() && !samples.contains(rest.min());
                new Row(Interval.of(sample), skips, spans(band.things(), axis, (int) sample), layout, fill).addTo(rows);
            }
        }
    }

    /** The first number, the powers of two, and the first to meet each condition and each kind of failure. */
    private SortedSet<Long> samples(Interval ranks, Fill fill, List<Layer> layers) {
        SortedSet<Long> samples = new TreeSet<>(List.of(ranks.min()));
        if (ranks.max() == ranks.min() + 1) {
            samples.add(ranks.max());
        }
        long unit = layout.spansNodes((int) ranks.min()) ? layout.ranksPerNode() : 1;
        for (long power = 2; power <= LARGEST_SAMPLE; power *= 2) {
            Interval rest = fill.within(layout, new Interval(power * unit, ranks.max()));
            if (!rest.isEmpty() && ranks.contains(rest.min())) {
                samples.add(rest.min());
            }
        }
        for (Layer layer : layers) {
            boolean special =
                    layer.failure != null || !layer.region.rankConditions().isEmpty();
            if (special && !isDrawn(layer.region, samples)) {
                (fill == Fill.ANY ? layer.region : layer.region.narrow(fill.condition(layout)))
                        .narrow(RANKS, ranks)
                        .smallestCall()
                        .ifPresent(call -> samples.add((long) call.commSize()));
            }
        }
        return samples;
    }

    private static boolean isDrawn(Region region, SortedSet<Long> samples) {
        return samples.stream()
                .anyMatch(sample -> !region.exactly(RANKS, sample).isEmpty());
    }

    /** Some bugs of a release make no region; they mark the sizes whose first call meets them. */
    private Optional<Failure> knownFault(
            Selection selection, Collective collective, int ranks, Axis axis, Interval sizes) {
        Call first = axis.callAt(collective, ranks, sizes.min()).withLayout(layout);
        return selection
                .algorithm()
                .flatMap(algorithm -> algorithm.failure(selector.release(), first))
                .filter(failure -> failure.hazard() == Hazard.RELEASE_BUG)
                .map(failure -> {
                    Set<Outcome> outcomes = EnumSet.of(OK);
                    outcomes.addAll(failure.outcomes());
                    return new Failure(outcomes, "by a known bug, " + failure.why());
                });
    }

    /** Marks the sizes that overflow, if the largest of them that is usually drawn does. */
    private void overflows(
            Collective collective, int ranks, Axis axis, Interval sizes, IntervalMap<Optional<Failure>> failing) {
        LongFunction<Optional<CallFailure>> overflow = bytes -> bytes * ranks < 1 << 30
                ? Optional.empty()
                : CallTree.of(selector, axis.callAt(collective, ranks, bytes))
                        .failure()
                        .filter(failure -> failure.is(Hazard.COUNT_OVERFLOW));
        long last = Math.min(sizes.max(), LARGEST_DRAWN_BYTES);
        (last < sizes.min() ? Optional.<CallFailure>empty() : overflow.apply(last)).ifPresent(failure -> {
            long first = last;
            for (long step = LARGEST_DRAWN_BYTES; step > 0; step /= 2) {
                first -= first - step >= sizes.min()
                                && overflow.apply(first - step).isPresent()
                        ? step
                        : 0;
            }
            for (Stretch<Optional<Failure>> part : failing.stretches(new Interval(first, sizes.max()))) {
                failing.paint(
                        part.sizes(),
                        part.value()
                                .or(() -> Optional.of(new Failure(
                                        failure.outcomes(), "by a known bug, " + failure.account(), true))));
            }
        });
    }

    private List<Span> spans(List<Layer> layers, Axis axis, int ranks) {
        IntervalMap<Optional<Selected>> selections = new IntervalMap<>(Optional.empty());
        IntervalMap<Optional<Failure>> failing = new IntervalMap<>(Optional.empty());
        IntervalMap<Optional<Failure>> risky = new IntervalMap<>(Optional.empty());
        for (Layer layer : layers) {
            Interval bytes = axis.at(layer.region, ranks);
            if (layer.selected != null) {
                selections.paint(bytes, Optional.of(layer.selected));
            } else if (layer.failure != null) {
                failing.paint(bytes, Optional.of(layer.failure));
            } else if (layer.risk != null) {
                risky.paint(bytes, Optional.of(layer.risk));
            }
        }
        List<Span> spans = new ArrayList<>();
        Collective collective = layers.getFirst().region.collective();
        // Even blocks make a vector of at least one byte for each rank.
        Interval possible = Interval.from(axis.measure() == TOTAL_BYTES ? ranks : 0);
        for (Stretch<Optional<Selected>> stretch : selections.stretches(possible)) {
            Selected selected = stretch.value().orElse(null);
            if (selected == null) {
                continue;
            }
            Selection selection = selected.selection;
            overflows(collective, ranks, axis, stretch.sizes(), failing);
            List<Stretch<HanParts.Parts>> pieces = selection.algorithm().orElse(null) instanceof HanChoice choice
                    ? han.at(choice, axis, ranks, stretch.sizes())
                    : List.of(new Stretch<>(
                            stretch.sizes(), new HanParts.Parts(List.of(), HanParts.unmodelled(selection))));
            for (Stretch<HanParts.Parts> piece : pieces) {
                Optional<Failure> doubt = knownFault(selection, collective, ranks, axis, piece.sizes())
                        .or(() -> piece.value()
                                .unmodelled()
                                .map(what -> new Failure(
                                        Set.of(Outcome.UNKNOWN), what + ", and collsim does not model that")));
                for (Stretch<Optional<Failure>> fails : failing.stretches(piece.sizes())) {
                    Optional<Failure> failure = fails.value().or(() -> doubt);
                    for (Stretch<Optional<Failure>> risk : failure.isPresent()
                            ? List.of(new Stretch<>(fails.sizes(), Optional.<Failure>empty()))
                            : risky.stretches(fails.sizes())) {
                        spans.add(new Span(
                                risk.sizes(),
                                selection,
                                selected.source,
                                failure,
                                risk.value(),
                                piece.value().subCalls()));
                    }
                }
            }
        }
        return spans;
    }
}
