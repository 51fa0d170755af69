package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.tune.Pricing;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;

/** Finds the timings that speak for a call which was not timed itself: those of the nearest rank count and size. */
public final class StandIns {
    /** Below the first size latency rules and above the second bandwidth does, so a ranking there carries on. */
    public static final long LATENCY_BYTES = 1 << 10;

    public static final long BANDWIDTH_BYTES = 256 << 10;

    /** How many times more or fewer ranks, or bytes, a stand-in may have. */
    private static final double NEAR = 2;

    /**
     * @param cell the call, with the source's times
     * @param scale what those are multiplied by to give the call's own
     */
    public record StandIn(TimedCell cell, RatedCell source, double scale) {}

    private final Release release;
    private final Layout usual;
    private final Map<Collective, List<NavigableMap<Long, RatedCell>>> sweeps = new EnumMap<>(Collective.class);

    /** @param usual the layout of the cells that state none */
    public StandIns(Release release, Layout usual, List<RatedCell> evidence) {
        this.release = release;
        this.usual = usual;
        Map<List<Object>, NavigableMap<Long, RatedCell>> known = new HashMap<>();
        for (RatedCell each : evidence) {
            TimedCell cell = each.cell();
            if (!cell.hasRivals()) {
                continue;
            }
            known.computeIfAbsent(List.of(cell.collective(), cell.ranks(), cell.conditions()), unused -> {
                        NavigableMap<Long, RatedCell> sweep = new TreeMap<>();
                        sweeps.computeIfAbsent(cell.collective(), none -> new ArrayList<>())
                                .add(sweep);
                        return sweep;
                    })
                    .put(cell.bytes(), each);
        }
    }

    /** For a call of that many bytes, from the cells whose number of nodes passes a test. */
    public Optional<StandIn> find(Call call, long bytes, BiPredicate<Integer, Integer> ranksAndNodes) {
        RatedCell best = null;
        double least = Double.POSITIVE_INFINITY;
        for (NavigableMap<Long, RatedCell> sweep : sweeps.getOrDefault(call.collective(), List.of())) {
            RatedCell near = nearest(sweep, bytes);
            int ranks = near.cell().ranks();
            double ranksApart = apart(ranks, call.commSize());
            double bytesApart = apart(near.cell().bytes(), bytes);
            boolean carriesOn = bytes > sweep.lastKey()
                    ? sweep.lastKey() >= BANDWIDTH_BYTES
                    : bytes < sweep.firstKey() && sweep.firstKey() <= LATENCY_BYTES;
            boolean sameMemory = near.cell().conditions().buffers().isEmpty() == (call.buffers() == BufferKind.HOST);
            // The kind of memory matters most, and then the ranks.
            double distance = (sameMemory ? 0 : 10_000) + 1000 * ranksApart + Math.min(NEAR, bytesApart);
            if (distance < least
                    && ranksApart <= NEAR
                    && (bytesApart <= NEAR || carriesOn)
                    && ranksAndNodes.test(ranks, near.cell().layout().or(usual).nodes(ranks))) {
                least = distance;
                best = near;
            }
        }
        return Optional.ofNullable(best).map(source -> moved(source, call, bytes));
    }

    private static RatedCell nearest(NavigableMap<Long, RatedCell> sweep, long bytes) {
        var below = sweep.floorEntry(Math.max(bytes, sweep.firstKey()));
        var above = sweep.ceilingEntry(Math.min(bytes, sweep.lastKey()));
        // A rule for one size holds up to the next, so the one below is taken if it is near.
        return (apart(below.getKey(), bytes) < Math.max(NEAR, apart(above.getKey(), bytes)) ? below : above).getValue();
    }

    private static double apart(long one, long other) {
        return (double) Math.max(1, Math.max(one, other)) / Math.max(1, Math.min(one, other));
    }

    /** An algorithm that falls back in only one of the two calls takes the times of what it runs, or has none. */
    private StandIn moved(RatedCell source, Call call, long bytes) {
        TimedCell from = source.cell();
        Conditions was = from.conditions();
        int perNode = from.layout().or(usual).ranksPerNode();
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        TimedCell cell = new TimedCell(
                from.collective(),
                call.commSize(),
                bytes,
                call.significant(call.root()).recvTypeBytes(),
                call.commSize() == from.ranks()
                        ? was
                        : new Conditions(
                                "",
                                0,
                                perNode == from.ranks() ? Math.max(perNode, call.commSize()) : perNode,
                                was.mapBy(),
                                was.buffers()),
                from.metric(),
                times);
        Call here = cell.call();
        Call there = from.call();
        from.times().forEach((timed, own) -> {
            Choice choice = timed.choice();
            if (choice == null
                    || Pricing.running(release, choice, here).equals(Pricing.running(release, choice, there))) {
                times.put(timed, own);
            } else {
                Pricing.timedRunning(release, from, there, Pricing.running(release, choice, here))
                        .ifPresent(other -> times.put(timed, from.timesOf(other)));
            }
        });
        return new StandIn(cell, source, from.bytes() >= BANDWIDTH_BYTES ? (double) bytes / from.bytes() : 1);
    }
}
