package org.collsim.check.map;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.collsim.catalogue.Hazard;
import org.collsim.check.map.Canvas.Stretch;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Cell;
import org.collsim.select.Condition;
import org.collsim.select.Configuration;
import org.collsim.select.FailingRegions;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Interval;
import org.collsim.select.Lookup;
import org.collsim.select.Measure;
import org.collsim.select.RankBand;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.jspecify.annotations.Nullable;

/** Draws {@link DecisionMap}s from a configuration's thresholds, for calls in which all ranks pass the same. */
public final class Mapper {
    /** Where thresholds move with the ranks, the powers of two up to here get a row each. */
    private static final int LARGEST_SAMPLE = 4096;

    private static final Failure WRAPS = new Failure(
            Set.of(Outcome.UNKNOWN), "count times ranks wraps at 32 bits in the lookup, so any rule may apply");

    /** A region with one of the three things that a span says. */
    private record Layer(
            Region region,
            @Nullable Selection selection,
            @Nullable Failure failure,
            @Nullable Failure risk) {}

    private final Selector selector;
    private final boolean commutative;
    private final OptionalLong typeBytes;
    private final FailingRegions failures;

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
    }

    public List<DecisionMap> maps(Scope scope) {
        List<DecisionMap> maps = new ArrayList<>();
        for (Collective collective : scope.collectives()) {
            maps.add(map(collective, scope));
        }
        return maps;
    }

    public DecisionMap map(Collective collective, Scope scope) {
        Axis axis = Axis.usual(collective, typeBytes.orElse(Axis.usualTypeBytes(collective)));
        List<Row> rows = new ArrayList<>();
        for (Interval ranks : scope.ranks()) {
            List<Layer> layers = layers(collective, ranks, axis, scope.commutativeOnly());
            for (RankBand<Layer> band : RankBand.cut(ranks, layers, layer -> layer.region.ranks())) {
                addRows(band, axis, rows);
            }
        }
        return new DecisionMap(collective, axis, rows);
    }

    private List<Layer> layers(Collective collective, Interval ranks, Axis axis, boolean commutativeOnly) {
        Region sized = Region.all(collective).narrow(Measure.RANKS, ranks);
        Region calls = sized.narrow(Measure.COMMUTATIVE, Interval.of(commutative || !collective.isReduction() ? 1 : 0));
        List<Layer> layers = new ArrayList<>();
        for (Cell cell : selector.cells(calls)) {
            layers.add(new Layer(axis.forType(cell.region()), cell.selection(), null, null));
        }
        for (Failing each : failing(calls)) {
            layers.add(new Layer(axis.forType(each.region()), null, failure(each), null));
        }
        if (Lookup.mayWrap(selector.configuration(), collective)) {
            Region wrapped = calls.narrow(Measure.TOTAL_BYTES, Interval.from(axis.typeBytes() << 31));
            layers.add(new Layer(wrapped, null, WRAPS, null));
        }
        if (commutative && collective.isReduction() && !commutativeOnly) {
            for (Failing each : failing(sized.narrow(Condition.NON_COMMUTATIVE))) {
                // A risk also covers the few small counts for which the algorithm falls back to a safe one.
                Region region = each.region().without(Condition.Line.COUNT_BELOW_RANKS.negate());
                layers.add(new Layer(axis.forType(region), null, null, failure(each)));
            }
        }
        return layers;
    }

    /** The map has no place for an empty datatype. */
    private List<Failing> failing(Region calls) {
        return failures.in(
                calls.collective() == Collective.BARRIER ? calls : calls.narrow(Measure.TYPE_BYTES, Interval.from(1)));
    }

    private static Failure failure(Failing failing) {
        Set<Outcome> outcomes = EnumSet.copyOf(failing.trouble().outcomes());
        if (failing.some()) {
            outcomes.add(Outcome.OK);
        }
        return new Failure(
                outcomes,
                (failing.some() ? "for only some of these sizes, " : "")
                        + failing.trouble().account());
    }

    private void addRows(RankBand<Layer> band, Axis axis, List<Row> rows) {
        Interval ranks = band.ranks();
        boolean steady = true;
        for (Layer layer : band.things()) {
            steady &= axis.isSteady(layer.region);
        }
        if (steady) {
            add(new Row(ranks, false, spans(band.things(), axis, (int) ranks.min())), rows);
            return;
        }
        SortedSet<Long> samples = samples(band);
        for (long sample : samples) {
            boolean skips = sample < ranks.max() && !samples.contains(sample + 1);
            add(new Row(Interval.of(sample), skips, spans(band.things(), axis, (int) sample)), rows);
        }
    }

    private static void add(Row row, List<Row> rows) {
        Row last = rows.isEmpty() ? null : rows.get(rows.size() - 1);
        if (last != null && row.follows(last) && last.spans().equals(row.spans())) {
            rows.set(rows.size() - 1, row.extendedFrom(last));
        } else {
            rows.add(row);
        }
    }

    /** The first number, the powers of two, and the first to meet each condition and each kind of failure. */
    private static SortedSet<Long> samples(RankBand<Layer> band) {
        Interval ranks = band.ranks();
        SortedSet<Long> samples = new TreeSet<>(List.of(ranks.min()));
        if (ranks.max() == ranks.min() + 1) {
            samples.add(ranks.max());
        }
        for (long power = 2; power <= Math.min(ranks.max(), LARGEST_SAMPLE); power *= 2) {
            if (ranks.contains(power)) {
                samples.add(power);
            }
        }
        for (Layer layer : band.things()) {
            boolean special = layer.failure != null;
            for (Condition condition : layer.region.conditions()) {
                special |= condition.measure() == Measure.RANKS;
            }
            if (special && !isDrawn(layer.region, samples)) {
                layer.region
                        .narrow(Measure.RANKS, ranks)
                        .smallestCall()
                        .ifPresent(call -> samples.add((long) call.commSize()));
            }
        }
        return samples;
    }

    private static boolean isDrawn(Region region, SortedSet<Long> samples) {
        for (long sample : samples) {
            if (!region.narrow(Measure.RANKS, Interval.of(sample)).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Some bugs of a release make no region; they mark the sizes whose first call meets them. */
    private Optional<Failure> knownFault(
            Selection selection, Collective collective, int ranks, Axis axis, Interval sizes) {
        Call first = axis.callAt(collective, ranks, sizes.min());
        return selection
                .routine()
                .flatMap(routine -> routine.failure(selector.release(), first))
                .filter(failure -> failure.hazard() == Hazard.MENDED_FAULT)
                .map(failure -> {
                    Set<Outcome> outcomes = EnumSet.of(Outcome.OK);
                    outcomes.addAll(failure.outcomes());
                    return new Failure(outcomes, "by a known bug, " + failure.why());
                });
    }

    private List<Span> spans(List<Layer> layers, Axis axis, int ranks) {
        if (layers.isEmpty()) {
            return List.of();
        }
        Canvas<Optional<Selection>> selections = new Canvas<>(Optional.empty());
        Canvas<Optional<Failure>> failing = new Canvas<>(Optional.empty());
        Canvas<Optional<Failure>> risky = new Canvas<>(Optional.empty());
        for (Layer layer : layers) {
            Interval bytes = axis.at(layer.region, ranks);
            if (layer.selection != null) {
                selections.paint(bytes, Optional.of(layer.selection));
            } else if (layer.failure != null) {
                failing.paint(bytes, Optional.of(layer.failure));
            } else {
                risky.paint(bytes, Optional.ofNullable(layer.risk));
            }
        }
        List<Span> spans = new ArrayList<>();
        Collective collective = layers.get(0).region.collective();
        // Even blocks make a vector of at least one byte for each rank.
        Interval possible = Interval.from(axis.measure() == Measure.TOTAL_BYTES ? ranks : 0);
        for (Stretch<Optional<Selection>> selected : selections.stretches(possible)) {
            if (selected.value().isEmpty()) {
                continue;
            }
            Selection selection = selected.value().get();
            Source source = Source.of(selector.configuration(), selection);
            Optional<Failure> fault = knownFault(selection, collective, ranks, axis, selected.sizes());
            for (Stretch<Optional<Failure>> failure : failing.stretches(selected.sizes())) {
                if (failure.value().isPresent() || fault.isPresent()) {
                    spans.add(new Span(
                            failure.sizes(), selection, source, failure.value().or(() -> fault), Optional.empty()));
                    continue;
                }
                for (Stretch<Optional<Failure>> risk : risky.stretches(failure.sizes())) {
                    spans.add(new Span(risk.sizes(), selection, source, Optional.empty(), risk.value()));
                }
            }
        }
        return spans;
    }
}
