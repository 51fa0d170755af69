package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.collsim.catalogue.Choice;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Layout;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.calibrate.Observation;
import org.collsim.tune.calibrate.Residual;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * Predicts a rank count beyond the measured ones. The model gives each algorithm's growth, and part of what it misses
 * on the nearest measured rank count is carried over: all of it close by, half of it far away.
 */
record Extrapolation(SizeSweep nearest, int ranks, Layout layout) {
    /** Misses are averaged over sizes within this factor, because steps at protocol limits move with the ranks. */
    private static final int SIZE_WINDOW = 4;

    private record Trend(Choice choice, int ranks) {}

    static List<TimedCell> predict(Model model, List<Extrapolation> wanted, ProgressListener progress) {
        Map<List<Object>, SizeSweep> anchors = new LinkedHashMap<>();
        wanted.forEach(
                each -> anchors.put(List.of(each.nearest.first().collective(), each.nearest.ranks()), each.nearest));
        List<TimedCell> measured = anchors.values().stream()
                .flatMap(sweep -> sweep.bySize().values().stream())
                .toList();
        Map<Trend, NavigableMap<Long, Double>> misses = new HashMap<>();
        for (Residual residual : Residual.of(
                model,
                Observation.of(measured, model).stream()
                        .filter(each -> !each.run().isHans())
                        .toList(),
                progress)) {
            Observation seen = residual.observation();
            misses.computeIfAbsent(new Trend(seen.run().choice(), seen.cell().ranks()), unused -> new TreeMap<>())
                    .put(seen.cell().bytes(), Math.log(seen.micros() / residual.predictedMicros()));
        }
        List<Simulated.Wanted> requests = new ArrayList<>();
        for (Extrapolation each : wanted) {
            for (TimedCell cell : each.nearest.on(each.ranks, each.layout)) {
                requests.add(new Simulated.Wanted(
                        cell,
                        each.choices(cell.bytes()),
                        run -> each.factor(
                                misses.getOrDefault(new Trend(run.choice(), each.nearest.ranks()), new TreeMap<>()),
                                cell)));
            }
        }
        return Simulated.predict(model, requests, progress);
    }

    /** Only what was really timed at this size: a model's word alone does not earn a rule. */
    private List<Choice> choices(long bytes) {
        List<Choice> choices = new ArrayList<>();
        for (TimedChoice candidate :
                nearest.bySize().floorEntry(bytes).getValue().times().keySet()) {
            if (candidate.choice() != null) {
                choices.add(candidate.choice());
            }
        }
        return choices;
    }

    private double factor(NavigableMap<Long, Double> misses, TimedCell cell) {
        if (misses.isEmpty()) {
            return Double.NaN;
        }
        double growth = (double) ranks / nearest.ranks();
        // Where the size is one rank's block, the calls that move the same total behave most alike.
        double alike = cell.collective().hasTwoSides() ? cell.bytes() * growth : cell.bytes();
        long centre = Math.max(misses.firstKey(), Math.min(misses.lastKey(), (long) alike));
        double miss = misses.subMap(centre / SIZE_WINDOW, true, centre * SIZE_WINDOW, true).values().stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(misses.floorEntry(centre).getValue());
        double closeness = Math.min(growth, 1 / growth);
        return Math.exp(miss * (1 + closeness * closeness) / 2);
    }
}
