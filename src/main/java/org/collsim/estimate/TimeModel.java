package org.collsim.estimate;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.estimate.Covariance.Design;
import org.collsim.estimate.Covariance.Point;
import org.collsim.io.collect.Grouping;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.RealVector;
import org.jspecify.annotations.Nullable;

/**
 * Says for any cell how one algorithm's time compares with another's, with a mean and a spread. The difference between the
 * two is a Gaussian process over ranks and sizes, seen through the noise of the launches. Thread-safe.
 */
public final class TimeModel {
    /** Below the first size latency rules and above the second bandwidth does, so a ranking there carries on. */
    public static final long LATENCY_BYTES = 1 << 10;

    public static final long BANDWIDTH_BYTES = 256 << 10;

    /** Timings speak for this many times more or fewer ranks, and bytes. */
    public static final int NEAR = 2;

    /** An estimate rests on this many sweeps. They hide those further away. */
    private static final int NEIGHBOURS = 5;

    /** Of a longer sweep it takes only so many sizes, since the work grows with their cube. */
    private static final int WINDOW = 24;

    private record Weights(RealVector ofValues, double variance) {}

    /** The timings of one collective in one kind of memory. */
    private final class Fitted {
        final List<Sweep> sweeps = new ArrayList<>();
        final double middle;
        final Map<List<Object>, CholeskyDecomposition> factors = new ConcurrentHashMap<>();
        final Map<List<Object>, Boolean> isStrong = new ConcurrentHashMap<>();
        final Map<List<Object>, Weights> weights = new ConcurrentHashMap<>();
        final Map<Point, List<Sweep>> byDistance = new ConcurrentHashMap<>();
        private @Nullable CovarianceFit fit;

        Fitted(List<TimedCell> cells) {
            middle = cells.stream()
                    .mapToDouble(cell -> doublings(cell.ranks() - 1))
                    .average()
                    .orElse(0);
            Grouping.inOrder(
                            cells.stream()
                                    .sorted(comparing((TimedCell cell) ->
                                                    cell.conditions().mapBy())
                                            .thenComparingInt(TimedCell::ranks)
                                            .thenComparingLong(TimedCell::bytes))
                                    .toList(),
                            cell -> List.of(cell.ranks(), cell.conditions(), cell.metric(), cell.typeBytes()))
                    .values()
                    .forEach(own -> sweeps.add(new Sweep(
                            own,
                            own.stream().map(cell -> point(cell, sweeps.size())).toList(),
                            defaultRows)));
        }

        synchronized CovarianceFit fit() {
            fit = fit == null ? CovarianceFit.of(sweeps) : fit;
            return fit;
        }

        Point point(TimedCell cell, int launch) {
            Layout layout = cell.layout().or(usual);
            return new Point(
                    sweeps.isEmpty() && launch < 0 ? 0 : doublings(cell.ranks() - 1) - middle,
                    doublings(layout.ranksPerNode()),
                    doublings(cell.bytes()),
                    Objects.hash(
                            layout.spansNodes(cell.ranks()), cell.conditions().mapBy()),
                    launch);
        }

        CholeskyDecomposition factors(Design design, boolean strong) {
            return factors.computeIfAbsent(
                    List.of(design, strong), _ -> covariance(strong).of(design, 0));
        }

        Covariance covariance(boolean strong) {
            return strong ? fit().covariance().strong() : fit().covariance();
        }

        /** The nearest first. */
        List<Sweep> around(TimedCell cell) {
            Covariance covariance = fit().covariance();
            return byDistance.computeIfAbsent(
                    point(cell.at(cell.ranks(), 0), -1),
                    here -> sweeps.stream()
                            .sorted(comparingDouble(sweep -> covariance.distance(here, sweep.points.getFirst())))
                            .toList());
        }
    }

    private final DefaultRows defaultRows;
    private final Layout usual;
    private final Release release;
    private final Map<List<Object>, List<TimedCell>> cells;
    private final Map<List<Object>, Fitted> parts = new ConcurrentHashMap<>();

    private final Map<List<Object>, TimedCell> standIns = new ConcurrentHashMap<>();

    /** @param configuration the release, layout and components that the timings were taken under */
    public TimeModel(Configuration configuration, List<TimedCell> timed) {
        defaultRows = DefaultRows.judge(configuration, timed);
        usual = configuration.layout();
        release = configuration.release();
        cells = timed.stream().filter(TimedCell::hasRivals).collect(groupingBy(TimeModel::key));
    }

    public DefaultRows defaultRows() {
        return defaultRows;
    }

    private static List<Object> key(TimedCell cell) {
        return List.of(cell.collective(), cell.conditions().bufferKind());
    }

    private Fitted part(TimedCell cell) {
        return parts.computeIfAbsent(key(cell), key -> new Fitted(cells.getOrDefault(key, List.of())));
    }

    private static double doublings(long count) {
        return Math.log((double) Math.max(1, count)) / Math.log(2);
    }

    /** Whether the timings of the cell's collective show any difference between algorithms that noise does not explain. */
    public boolean showsDifferences(TimedCell cell) {
        return part(cell).fit().differ();
    }

    /** The standard deviation that one launch of each adds to the comparison of two algorithms. */
    public double noise(TimedCell cell) {
        Fitted part = part(cell);
        return Math.sqrt(2) * part.fit().covariance().noise(part.point(cell, -1));
    }

    /** How often what a candidate sends in a cell was timed there. */
    public int launches(TimedCell cell, TimedChoice candidate) {
        return part(cell).sweeps.stream()
                .filter(sweep -> sweep.ranks() == cell.ranks()
                        && sweep.cellAt(cell.bytes()).bytes() == cell.bytes())
                .mapToInt(sweep -> sweep.launches(running(candidate, cell), sweep.position(cell.bytes())))
                .sum();
    }

    /** Whether the two were timed side by side on at least these ranks, at sizes on both sides of this one. */
    public boolean covers(TimedCell cell, TimedChoice one, TimedChoice other) {
        TimedChoice first = running(one, cell);
        TimedChoice second = running(other, cell);
        List<Sweep> sweeps = part(cell).around(cell);
        return sendAlike(cell, one, other)
                || (sweeps.stream()
                                .anyMatch(sweep -> sweep.ranks() >= cell.ranks()
                                        && sweep.compares(first, second, bytes -> bytes >= cell.bytes()))
                        && sweeps.stream()
                                .anyMatch(sweep -> sweep.compares(first, second, bytes -> bytes <= cell.bytes())));
    }

    /** The first candidate against the second. If they were never timed side by side, the spread is that of any two algorithms. */
    public Estimate compare(TimedCell cell, TimedChoice one, TimedChoice other) {
        return compare(cell, one, other, any -> 0);
    }

    /** The same, where something else, such as the simulator, expects a ratio. The timings then only correct that.
     *
     * @param expected gives the logarithm of the ratio in a cell, or NaN
     */
    public Estimate compare(TimedCell cell, TimedChoice one, TimedChoice other, ToDoubleFunction<TimedCell> expected) {
        if (sendAlike(cell, one, other)) {
            return Estimate.SAME;
        }
        Fitted part = part(cell);
        TimedChoice first = running(one, cell);
        TimedChoice second = running(other, cell);
        ToDoubleFunction<TimedCell> squeezed = each -> Estimate.squeeze(expected.applyAsDouble(each));
        Differences seen = new Differences(false);
        part.around(cell).stream()
                .filter(sweep -> sweep.compares(first, second, any -> true))
                .limit(NEIGHBOURS)
                .forEach(sweep -> {
                    int from = Math.max(
                            0,
                            Math.min(
                                    sweep.cells.size() - WINDOW,
                                    (sweep.position(cell.bytes()) / (WINDOW / 3) - 1) * (WINDOW / 3)));
                    sweep.compare(
                            first,
                            second,
                            IntStream.range(from, Math.min(sweep.cells.size(), from + WINDOW)),
                            squeezed,
                            seen);
                });
        Point here = part.point(cell, -1);
        if (seen.isEmpty()) {
            return Estimate.ofSqueezed(
                    squeezed.applyAsDouble(cell),
                    Math.sqrt(part.covariance(false).signal(here, here)));
        }
        Design design = seen.design();
        RealVector values = seen.values();
        boolean strong = part.isStrong.computeIfAbsent(
                List.of(design, values),
                _ -> CovarianceFit.isStrong(part.factors(design, false), part.factors(design, true), values));
        Weights weights = part.weights.computeIfAbsent(List.of(design, here, strong), _ -> {
            Covariance covariance = part.covariance(strong);
            RealVector shared = new ArrayRealVector(
                    design.points().stream()
                            .mapToDouble(there -> covariance.signal(here, there))
                            .toArray(),
                    false);
            RealVector solved = part.factors(design, strong).getSolver().solve(shared);
            return new Weights(solved, Math.max(0, covariance.signal(here, here) - solved.dotProduct(shared)));
        });
        return Estimate.ofSqueezed(
                squeezed.applyAsDouble(cell) + weights.ofValues.dotProduct(values), Math.sqrt(weights.variance));
    }

    private boolean sendAlike(TimedCell cell, TimedChoice one, TimedChoice other) {
        Call call = cell.call();
        return TimingLookup.sending(release, one, call).equals(TimingLookup.sending(release, other, call));
    }

    private TimedChoice running(TimedChoice timed, TimedCell cell) {
        return timed.choice() == null
                ? timed
                : new TimedChoice(TimingLookup.running(release, timed.choice(), cell.call()));
    }

    /** The measured cell that is most like a call, if one is near it and had its ranks placed alike.
     *
     * @param ranksAndNodes tells whether a measured placement is like the call's
     */
    public Optional<TimedCell> nearest(Call call, BiPredicate<Integer, Integer> ranksAndNodes) {
        long bytes = call.osuBytes();
        return Stream.of(call.buffers(), BufferKind.HOST, BufferKind.GPU)
                .map(kind -> cells.get(List.<Object>of(call.collective(), kind)))
                .filter(Objects::nonNull)
                .limit(1)
                .flatMap(own -> part(own.getFirst()).sweeps.stream())
                .filter(sweep -> {
                    long least = sweep.cells.getFirst().bytes();
                    long most = sweep.cells.getLast().bytes();
                    return Math.abs(doublings(sweep.ranks()) - doublings(call.commSize())) <= doublings(NEAR)
                            && (bytes * NEAR >= least || least <= LATENCY_BYTES)
                            && (bytes <= NEAR * most || most >= BANDWIDTH_BYTES)
                            && ranksAndNodes.test(
                                    sweep.ranks(),
                                    sweep.cells.getFirst().layout().or(usual).nodes(sweep.ranks()));
                })
                .map(sweep -> sweep.cellAt(bytes))
                .min(comparingDouble((TimedCell cell) -> Math.abs(doublings(cell.ranks()) - doublings(call.commSize())))
                        .thenComparingDouble(cell -> Math.abs(doublings(cell.bytes()) - doublings(bytes))));
    }

    /** Times for a call, on the scale of a measured cell near it: that cell's own if it has the call's ranks and about its size. */
    public TimedCell standIn(Call call, TimedCell near) {
        long bytes = Math.max(near.bytes(), Long.highestOneBit(call.osuBytes()));
        boolean beyond = part(near).sweeps.stream()
                .allMatch(sweep -> sweep.cells.getLast().bytes() <= near.bytes());
        if (near.ranks() == call.commSize() && (bytes < NEAR * Math.max(1, near.bytes()) || beyond)) {
            return near;
        }
        TimedCell cell = near.at(call.commSize(), bytes);
        return standIns.computeIfAbsent(List.of(near.bytes(), near.ranks(), near.conditions(), cell), _ -> {
            SortedMap<TimedChoice, Times> times = new TreeMap<>();
            TimedChoice fastest = near.fastest().isDefault()
                    ? defaultRows.ran(near).orElse(near.times().lastKey())
                    : near.fastest();
            for (TimedChoice timed : near.times().keySet()) {
                (timed.isDefault() ? defaultRows.ran(cell.withTimes(near.times())) : Optional.of(timed))
                        .filter(ran ->
                                covers(cell.at(near.ranks(), near.bytes()), running(ran, cell), running(fastest, cell)))
                        .ifPresent(ran -> times.put(
                                timed,
                                Times.of(near.fastestMicros()
                                        * Math.exp(compare(cell, ran, fastest).logRatio()))));
            }
            return times.isEmpty() ? near : cell.withTimes(times);
        });
    }

    /** In a wide gap between the timed sizes, how many times slower the first may be at worst; elsewhere 1. */
    public double worstInGap(TimedCell cell, TimedChoice one, TimedChoice other) {
        return part(cell).around(cell).stream()
                .limit(1)
                .filter(sweep -> sweep.ranks() == cell.ranks()
                        && Math.max(1, sweep.cellAt(cell.bytes()).bytes()) * NEAR <= cell.bytes()
                        && !sendAlike(cell, one, other))
                .mapToDouble(sweep -> sweep.worstRatio(running(one, cell), running(other, cell), cell.bytes()))
                .findFirst()
                .orElse(1);
    }
}
