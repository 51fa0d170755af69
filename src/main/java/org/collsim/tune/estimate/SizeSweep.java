package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.collsim.mpi.Layout;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/** The measured cells of one collective and rank count, from one job and layout, by size. */
record SizeSweep(NavigableMap<Long, TimedCell> bySize) {

    /** For each rank count of one collective's cells, the sweep with the most times. */
    static NavigableMap<Integer, SizeSweep> byRanks(List<TimedCell> cells) {
        Map<Integer, Map<Conditions, List<TimedCell>>> grouped = new TreeMap<>();
        for (TimedCell cell : cells) {
            if (cell.hasRivals()) {
                grouped.computeIfAbsent(cell.ranks(), unused -> new LinkedHashMap<>())
                        .computeIfAbsent(cell.conditions(), unused -> new ArrayList<>())
                        .add(cell);
            }
        }
        NavigableMap<Integer, SizeSweep> sweeps = new TreeMap<>();
        grouped.forEach((ranks, groups) -> {
            NavigableMap<Long, TimedCell> bySize = new TreeMap<>();
            Collections.max(groups.values(), Comparator.comparingInt(SizeSweep::times))
                    .forEach(cell -> bySize.put(cell.bytes(), cell));
            sweeps.put(ranks, new SizeSweep(bySize));
        });
        return sweeps;
    }

    private static int times(List<TimedCell> cells) {
        return cells.stream().mapToInt(cell -> cell.times().size()).sum();
    }

    TimedCell first() {
        return bySize.firstEntry().getValue();
    }

    int ranks() {
        return first().ranks();
    }

    /** The same calls on another number of ranks, with no times yet; on nodes of the given size unless these state one. */
    List<TimedCell> on(int ranks, Layout layout) {
        List<TimedCell> moved = new ArrayList<>();
        for (TimedCell cell : bySize.values()) {
            Conditions was = cell.conditions();
            int ranksPerNode = was.ranksPerNode() > 0 ? was.ranksPerNode() : layout.ranksPerNode();
            Conditions now = new Conditions("", 0, ranksPerNode, was.mapBy(), was.buffers());
            moved.add(new TimedCell(
                    cell.collective(), ranks, cell.bytes(), cell.typeBytes(), now, cell.metric(), new TreeMap<>()));
        }
        return moved;
    }

    /** The logarithm of a candidate's time, along a straight line between measured sizes; NaN outside them. */
    double logMicros(TimedChoice candidate, long bytes) {
        Map.Entry<Long, TimedCell> below = bySize.floorEntry(bytes);
        Map.Entry<Long, TimedCell> above = bySize.ceilingEntry(bytes);
        if (below == null || above == null) {
            return Double.NaN;
        }
        return between(
                bytes,
                below.getKey(),
                log(below.getValue(), candidate),
                above.getKey(),
                log(above.getValue(), candidate));
    }

    /** Interpolates over the logarithm of x. */
    static double between(long x, long lowX, double low, long highX, double high) {
        return lowX == highX ? low : low + (high - low) * Math.log((double) x / lowX) / Math.log((double) highX / lowX);
    }

    private static double log(TimedCell cell, TimedChoice candidate) {
        return cell.times().containsKey(candidate) ? Math.log(cell.medianMicros(candidate)) : Double.NaN;
    }
}
