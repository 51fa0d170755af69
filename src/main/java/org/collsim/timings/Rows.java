package org.collsim.timings;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.timings.Measurements.NonBlockingTime;
import org.collsim.timings.Measurements.PingPongTime;
import org.hipparchus.util.ResizableDoubleArray;

/** Gathers the rows of all files into cells. */
final class Rows {
    static final long LIMIT = 10_000_000;

    static final long MAX_BYTES = 1L << 38;

    private static final String UNNAMED = "several runs may be the default, and nothing tells which is. Name the"
            + " algorithms, as in bcast_alg6.log, or add --pattern; if they are repetitions, add --given algorithm=0";

    private record CellKey(Collective collective, int ranks, long typeBytes, Conditions conditions) {
        static CellKey of(Series series) {
            return new CellKey(series.collective(), series.ranks(), series.typeBytes(), series.conditions());
        }

        /** How notes refer to it. */
        String place() {
            return collective + " on " + ranks + " ranks";
        }
    }

    /** The times of one candidate in one cell, for each metric. */
    private static final class Repetitions {
        final ResizableDoubleArray means = new ResizableDoubleArray(3);
        final ResizableDoubleArray slowest = new ResizableDoubleArray(3);

        ResizableDoubleArray of(Metric metric) {
            return metric == Metric.MEAN ? means : slowest;
        }

        void add(Metric metric, double micros) {
            if (!Double.isNaN(micros)) {
                of(metric).addElement(micros);
            }
        }

        int size(Metric metric) {
            return of(metric).getNumElements();
        }

        Times times(Metric metric) {
            Times times = Times.of(of(metric).getElements());
            return metric == Metric.MEAN && size(Metric.SLOWEST) > 0 ? times.withSlowest(times(Metric.SLOWEST)) : times;
        }

        Repetitions plus(Repetitions other) {
            means.addElements(other.means.getElements());
            slowest.addElements(other.slowest.getElements());
            return this;
        }
    }

    /** Takes the rows of one series. */
    final class Sink {
        final Series series;
        private final String place;
        private final boolean kept;
        private final Map<Long, Repetitions> bySize = new HashMap<>();

        private Sink(Series series, String place) {
            this.place = place;
            this.series = series;
            kept = options.keeps(series);
        }

        /** Adds a row. A time that the benchmark does not give is NaN. */
        void add(long osuBytes, double meanMicros, double slowestMicros) {

            if (osuBytes > MAX_BYTES || (osuBytes > Integer.MAX_VALUE && osuBytes % (1 << 10) != 0)) {
                throw new InputException(osuBytes + " bytes are more than one call can move");
            }
            count++;
            if (kept && !series.isEmptyAt(osuBytes)) {
                Repetitions repetitions =
                        bySize.computeIfAbsent(series.collective() == BARRIER ? 0 : osuBytes, _ -> new Repetitions());
                repetitions.add(Metric.MEAN, meanMicros);
                repetitions.add(Metric.SLOWEST, slowestMicros);
            } else if (kept && osuBytes > 0) {
                notes.add(
                        CellKey.of(series).place() + " at " + Sizes.format(osuBytes),
                        "left out: that size makes a call of count 0");
            }
        }
    }

    final ReadOptions options;
    final Notes notes = new Notes();
    private final Map<Series, Sink> sinks = new LinkedHashMap<>();

    /** Runs that may be the default, by what tells them apart. */
    private final Map<CellKey, Map<String, Sink>> unnamed = new LinkedHashMap<>();

    final Labels labels;
    final List<Pattern> patterns;
    final List<PingPongTime> pingPongs = new ArrayList<>();
    final List<NonBlockingTime> nonBlocking = new ArrayList<>();
    private long count;
    private long kept;

    Rows(ReadOptions options) {
        this.options = options;

        labels = new Labels(options.release());
        patterns = options.patterns().stream().map(Labels::pattern).toList();
    }

    Sink sink(Map<Column, String> stated) {
        return sink(stated, "", "");
    }

    /** @param origin see {@link RunFacts.Understood} */
    Sink sink(Map<Column, String> stated, String origin, String place) {
        Series series = Series.of(stated, options);
        return origin.isEmpty() || !series.candidate().isDefault()
                ? sinks.computeIfAbsent(series, _ -> new Sink(series, place))
                : unnamed.computeIfAbsent(CellKey.of(series), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(origin, _ -> new Sink(series, place));
    }

    /** Why some runs were left out, if they could not be told apart. */
    Optional<String> unnamed() {
        return unnamed.values().stream()
                .filter(rivals -> rivals.size() > 1)
                .findFirst()
                .map(rivals -> Words.list(
                                rivals.values().stream()
                                        .limit(2)
                                        .map(sink -> sink.place)
                                        .toList(),
                                "and") + ": " + UNNAMED);
    }

    /** A run that names no algorithm counts as the default only if it is the one run that could be. */
    private void settleUnnamed() {
        Set<CellKey> claimed = sinks.keySet().stream()
                .filter(series -> series.candidate().isDefault())
                .map(CellKey::of)
                .collect(toSet());
        unnamed.forEach((group, rivals) -> rivals.values().forEach(sink -> {
            if (rivals.size() == 1 && !claimed.contains(group)) {
                sinks.put(sink.series, sink);
            } else {
                notes.add(sink.place, "left out: " + UNNAMED);
            }
        }));
    }

    /** The good rows so far, including those that the options leave out. */
    long count() {
        return count + pingPongs.size() + nonBlocking.size();
    }

    Measurements finish() {
        settleUnnamed();
        Map<CellKey, SortedMap<Long, SortedMap<TimedChoice, Repetitions>>> groups = new LinkedHashMap<>();
        Map<CellKey, Set<TimedChoice>> named = sinks.keySet().stream()
                .filter(series -> !series.ambiguous())
                .collect(groupingBy(CellKey::of, mapping(Series::candidate, toSet())));
        for (Sink sink : sinks.values()) {
            CellKey group = CellKey.of(sink.series);
            TimedChoice candidate = sink.series.ambiguous() && sink.kept
                    ? meaningOfDefault(group, named.getOrDefault(group, Set.of()))
                    : sink.series.candidate();
            var bySize = groups.computeIfAbsent(group, _ -> new TreeMap<>());
            sink.bySize.forEach((bytes, repetitions) -> bySize.computeIfAbsent(bytes, _ -> new TreeMap<>())
                    .merge(candidate, repetitions, Repetitions::plus));
        }
        List<TimedCell> cells = new ArrayList<>();
        groups.forEach((group, bySize) -> bySize.forEach((bytes, timed) -> cells.add(cell(group, bytes, timed))));
        cells.removeIf(cell -> cell.times().isEmpty());
        cells.sort(comparing(TimedCell::collective)
                .thenComparingInt(TimedCell::ranks)
                .thenComparingLong(TimedCell::bytes));
        noteDifferences(cells);
        return new Measurements(
                cells, pingPongs, kept + pingPongs.size() + nonBlocking.size(), notes.list(), List.copyOf(nonBlocking));
    }

    /** Allgatherv calls its algorithm 1 {@code default}. The name means whichever of 0 and 1 has no other rows. */
    private TimedChoice meaningOfDefault(CellKey group, Set<TimedChoice> others) {
        TimedChoice first =
                new TimedChoice(Choice.of(TunedAlgorithm.parse(options.release(), group.collective, "default")));
        boolean hasZero = others.contains(TimedChoice.DEFAULT);
        if (hasZero == others.contains(first)) {
            notes.add(
                    group.place(),
                    "'default' is taken as algorithm 0, Open MPI's own decision; for the algorithm of that name, write 1");
        } else if (hasZero) {
            notes.add(
                    group.place(),
                    "'default' is taken as algorithm 1, which has that name, since algorithm 0 has rows of its own");
            return first;
        }
        return TimedChoice.DEFAULT;
    }

    private TimedCell cell(CellKey group, long bytes, SortedMap<TimedChoice, Repetitions> timed) {
        Metric metric = options.metric();
        if (metric == null) {
            metric = having(timed, Metric.SLOWEST) >= having(timed, Metric.MEAN) ? Metric.SLOWEST : Metric.MEAN;
        }
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        boolean lost = false;
        for (var entry : timed.entrySet()) {
            Repetitions repetitions = entry.getValue();
            int size = repetitions.size(metric);
            lost |= size < repetitions.size(Metric.MEAN) || size < repetitions.size(Metric.SLOWEST);
            kept += size;
            if (size > 0) {
                times.put(entry.getKey(), repetitions.times(metric));
            }
        }
        if (lost) {
            notes.add(
                    group.place() + " at " + Sizes.format(bytes),
                    "left out the rows that do not give " + metric.words());
        }
        return new TimedCell(group.collective, group.ranks, bytes, group.typeBytes, group.conditions, metric, times);
    }

    private static long having(Map<TimedChoice, Repetitions> timed, Metric metric) {
        return timed.values().stream()
                .filter(repetitions -> repetitions.size(metric) > 0)
                .count();
    }

    private void noteDifferences(List<TimedCell> cells) {
        Map<String, TreeSet<String>> seen = new TreeMap<>();
        TimedCell previous = null;
        int slowest = 0;
        for (TimedCell cell : cells) {
            slowest += cell.metric() == Metric.SLOWEST ? 1 : 0;

            if (previous == null || !previous.conditions().equals(cell.conditions())) {
                for (String label : cell.conditions().labels()) {
                    String[] parts = label.split("=", 2);
                    // The number of nodes grows with the ranks, which is no change of layout.
                    if (!parts[0].equals("nodes")) {
                        seen.computeIfAbsent(parts[0], _ -> new TreeSet<>()).add(parts[1]);
                    }
                }
                if (previous != null
                        && previous.ranks() == cell.ranks()
                        && previous.conditions().nodes() != cell.conditions().nodes()) {
                    seen.computeIfAbsent("nodes", _ -> new TreeSet<>())
                            .addAll(List.of(
                                    "" + previous.conditions().nodes(),
                                    "" + cell.conditions().nodes()));
                }
            }
            previous = cell;
        }
        seen.forEach((key, values) -> {
            if (values.size() > 1) {
                notes.add(
                        "the timings differ in " + key,
                        Words.list(values, "and") + ". Times are compared only within each, and all count alike;"
                                + " to keep one, add --only " + key + "=" + values.last());
            }
        });
        if (slowest > 0 && slowest < cells.size()) {
            notes.add(
                    "the timings differ in metric",
                    Words.count(slowest, "cell") + " have the slowest rank's time and " + (cells.size() - slowest)
                            + " the mean. No cell mixes them; to keep one, add --metric");
        }
    }
}
