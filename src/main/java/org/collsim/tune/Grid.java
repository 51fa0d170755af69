package org.collsim.tune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.MessageSize;
import org.collsim.tune.timings.Candidate;
import org.collsim.tune.timings.Cell;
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
    private record Entry(@Nullable Times[] times, int picked) {}

    /** One size of one rank count, with a cell for each job or layout. */
    private record Point(long lookupBytes, List<Entry> entries) {}

    private record Line(Basis basis, SortedMap<Long, Point> points) {}

    /** Chooses the repetitions and sizes that a fold uses. */
    interface View {
        View ALL = (times, position) -> times;

        /** Null leaves the cell out. The position counts the sizes of a rank count. */
        @Nullable
        Times of(Times times, int position);
    }

    private final Collective collective;
    private final List<Candidate> candidates;
    private final SortedMap<Integer, Line> lines = new TreeMap<>();
    private int cellsWithoutDefault;

    Grid(Collective collective, List<Evidence> evidence, Pricing pricing, DefaultRows defaultRows) {
        this.collective = collective;
        TreeSet<Candidate> all = new TreeSet<>(List.of(Candidate.DEFAULT));
        evidence.forEach(each -> all.addAll(each.cell().times().keySet()));
        candidates = List.copyOf(all);
        MessageSize lookup = MessageSize.forRules(pricing.release(), collective);
        for (Evidence each : evidence) {
            Cell cell = each.cell();
            Call call = cell.call();
            if (cell.hasRivals() && !lookup.wraps(call, call.root())) {
                lines.computeIfAbsent(cell.ranks(), unused -> new Line(each.basis(), new TreeMap<>()))
                        .points
                        .computeIfAbsent(
                                cell.bytes(), unused -> new Point(lookup.bytes(call, call.root()), new ArrayList<>()))
                        .entries
                        .add(entry(cell, pricing.picked(cell, call).or(() -> defaultRows.of(cell))));
            }
        }
    }

    private Entry entry(Cell cell, Optional<Candidate> untuned) {
        @Nullable Times[] times = new Times[candidates.size()];
        for (int i = 1; i < times.length; i++) {
            times[i] = cell.times().get(candidates.get(i));
        }
        cellsWithoutDefault += untuned.isEmpty() ? 1 : 0;
        // What is not known to be slower is not replaced.
        times[0] = cell.times().get(untuned.orElseGet(cell::fastest));
        return new Entry(times, untuned.map(candidates::indexOf).orElse(0));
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

    /** The losses of each rank count, ascending. */
    List<Losses> losses(View view) {
        List<Losses> rows = new ArrayList<>();
        lines.forEach((ranks, line) -> {
            List<Losses.Size> sizes = new ArrayList<>();
            int position = 0;
            for (var point : line.points.entrySet()) {
                size(point.getKey(), point.getValue(), view, position++).ifPresent(sizes::add);
            }
            if (!sizes.isEmpty()) {
                rows.add(new Losses(ranks, line.basis, line.points.firstKey(), line.points.lastKey(), sizes));
            }
        });
        return rows;
    }

    private Optional<Losses.Size> size(long bytes, Point point, View view, int position) {
        double[] sums = new double[candidates.size()];
        int[] counts = new int[sums.length];
        for (Entry entry : point.entries) {
            double untuned = Double.NaN;
            for (int i = 0; i < sums.length; i++) {
                Times times = entry.times[i] == null ? null : view.of(entry.times[i], position);
                if (times != null) {
                    untuned = i == 0 ? times.medianMicros() : untuned;
                    sums[i] += Math.log(times.medianMicros() / untuned);
                    counts[i]++;
                }
            }
        }
        Arrays.setAll(sums, i -> counts[i] == 0 ? Losses.UNTIMED : sums[i] / counts[i]);
        return counts[0] == 0
                ? Optional.empty()
                : Optional.of(new Losses.Size(bytes, point.lookupBytes, counts[0], point.entries.get(0).picked, sums));
    }
}
