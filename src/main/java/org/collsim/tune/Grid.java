package org.collsim.tune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.MessageSize;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;
import org.jspecify.annotations.Nullable;

/**
 * One collective's evidence by rank count and size, with the candidates numbered: 0 is the default. It is built once,
 * and turned into {@link Losses} for each fold of a cross-validation.
 */
final class Grid {
    /**
     * One cell.
     *
     * @param times by candidate, null where it was not timed; at 0, those of what the default runs
     * @param picked the candidate that the default runs, or 0 if none of the others does
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed, and read in the innermost loops.
    private record GridCell(TimedCell cell, @Nullable Times[] times, double[] handicaps, int picked) {}

    /** One size of one rank count, with a cell for each job or layout. */
    private record GridPoint(long lookupBytes, List<GridCell> entries) {}

    private record GridRow(Basis basis, SortedMap<Long, GridPoint> points) {}

    private final Collective collective;
    private final Release release;
    private final MessageSize lookup;
    private final List<TimedChoice> candidates;
    private final SortedMap<Integer, GridRow> lines = new TreeMap<>();
    private int cellsWithoutDefault;

    Grid(Collective collective, List<RatedCell> evidence, Pricing pricing, DefaultRows defaultRows) {
        this.collective = collective;
        TreeSet<TimedChoice> all = new TreeSet<>(List.of(TimedChoice.DEFAULT));
        evidence.forEach(each -> all.addAll(each.cell().times().keySet()));
        candidates = List.copyOf(all);
        release = pricing.release();
        lookup = MessageSize.forRules(release, collective);
        for (RatedCell each : evidence) {
            TimedCell cell = each.cell();
            Call call = cell.call();
            if (cell.hasRivals() && !lookup.wraps(call, call.root())) {
                lines.computeIfAbsent(cell.ranks(), unused -> new GridRow(each.basis(), new TreeMap<>()))
                        .points
                        .computeIfAbsent(
                                cell.bytes(),
                                unused -> new GridPoint(lookup.bytes(call, call.root()), new ArrayList<>()))
                        .entries
                        .add(entry(each, pricing.picked(cell, call).or(() -> defaultRows.of(cell))));
            }
        }
    }

    private GridCell entry(RatedCell evidence, Optional<TimedChoice> untuned) {
        TimedCell cell = evidence.cell();
        double[] handicaps = new double[candidates.size()];
        @Nullable Times[] times = new Times[candidates.size()];
        for (int i = 1; i < times.length; i++) {
            times[i] = cell.times().get(candidates.get(i));
            handicaps[i] = evidence.handicaps().getOrDefault(candidates.get(i), 0.0);
        }
        cellsWithoutDefault += untuned.isEmpty() ? 1 : 0;
        // What is not known to be slower is not replaced.
        times[0] = cell.times().get(untuned.orElseGet(cell::fastest));
        return new GridCell(
                cell, times, handicaps, untuned.map(candidates::indexOf).orElse(0));
    }

    Collective collective() {
        return collective;
    }

    int candidateCount() {
        return candidates.size();
    }

    /** Null for the default. */
    @Nullable
    Choice choice(int candidate) {
        return candidates.get(candidate).choice();
    }

    /** The cells in which nothing tells what the default costs. */
    int cellsWithoutDefault() {
        return cellsWithoutDefault;
    }

    /** The measured times that were repeated, less those that were not. */
    int repeatedLessSingle() {
        return lines.values().stream()
                .filter(line -> line.basis == Basis.MEASURED)
                .flatMap(line -> line.points.values().stream())
                .flatMap(point -> point.entries.stream())
                .flatMap(entry -> entry.cell.times().values().stream())
                .mapToInt(times -> times.repetitions() > 1 ? 1 : -1)
                .sum();
    }

    /** Whether all that a rule would fall back to on another rank count, between two lookup sizes, was timed on this one. */
    boolean timesWhatRuns(Choice choice, int ranks, int otherRanks, long fromBytes, long endBytes) {
        for (GridPoint point : Objects.requireNonNull(lines.get(ranks)).points.values()) {
            TimedCell first = point.entries.get(0).cell;
            Call there = first.withRanks(otherRanks).call();
            long bytes = lookup.bytes(there, there.root());
            if (bytes >= fromBytes && bytes < endBytes) {
                Choice runs = Pricing.running(release, choice, there);
                Call here = first.call();
                if (!runs.equals(Pricing.running(release, choice, here))
                        && point.entries.stream()
                                .allMatch(entry -> Pricing.timedRunning(release, entry.cell, here, runs)
                                        .isEmpty())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The losses of each rank count, ascending, on the repetitions that the view keeps; it gives null for none. */
    List<Losses> losses(Function<Times, @Nullable Times> view) {
        List<Losses> rows = new ArrayList<>();
        lines.forEach((ranks, line) -> {
            List<Losses.Size> sizes = new ArrayList<>();
            line.points.forEach((bytes, point) -> size(bytes, point, view).ifPresent(sizes::add));
            if (!sizes.isEmpty()) {
                rows.add(new Losses(ranks, line.basis, line.points.firstKey(), line.points.lastKey(), sizes));
            }
        });
        return rows;
    }

    private Optional<Losses.Size> size(long bytes, GridPoint point, Function<Times, @Nullable Times> view) {
        double[] sums = new double[candidates.size()];
        double[] handicaps = new double[sums.length];
        int[] counts = new int[sums.length];
        for (GridCell entry : point.entries) {
            Times untuned = view.apply(Objects.requireNonNull(entry.times[0]));
            for (int i = 0; i < sums.length && untuned != null; i++) {
                Times times = entry.times[i] == null ? null : view.apply(entry.times[i]);
                if (times != null) {
                    sums[i] += Math.log(times.medianMicros() / untuned.medianMicros());
                    handicaps[i] += entry.handicaps[i];
                    counts[i]++;
                }
            }
        }
        Arrays.setAll(sums, i -> counts[i] == 0 ? Losses.UNTIMED : sums[i] / counts[i]);
        Arrays.setAll(handicaps, i -> handicaps[i] / Math.max(1, counts[i]));
        return counts[0] == 0
                ? Optional.empty()
                : Optional.of(new Losses.Size(
                        bytes, point.lookupBytes, counts[0], point.entries.get(0).picked, sums, handicaps));
    }
}
