package org.collsim.estimate;

import static java.util.Comparator.comparingLong;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.estimate.Covariance.Point;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;
import org.hipparchus.stat.StatUtils;

/** The cells of one collective, rank count, job and layout, by size. All sizes of a launch lie in one sweep. */
final class Sweep {

    final List<TimedCell> cells;
    final List<Point> points;
    private final Release release;
    private final List<Call> calls;
    private final DefaultRows defaultRows;
    private final Map<TimedChoice, List<Optional<Times>>> series = new ConcurrentHashMap<>();

    Sweep(List<TimedCell> cells, List<Point> points, DefaultRows defaultRows) {
        this.cells = cells;
        this.points = points;
        release = defaultRows.untouched().release();
        calls = cells.stream().map(TimedCell::call).toList();
        this.defaultRows = defaultRows;
    }

    int ranks() {
        return cells.getFirst().ranks();
    }

    /** The position of the largest size that is not above these bytes, or 0. */
    int position(long bytes) {
        int found =
                Collections.binarySearch(cells, cells.getFirst().at(ranks(), bytes), comparingLong(TimedCell::bytes));
        return found >= 0 ? found : Math.max(0, -found - 2);
    }

    /** The cell at {@link #position}. */
    TimedCell cellAt(long bytes) {
        return cells.get(position(bytes));
    }

    /**
     * An algorithm's own times, or else those of what sent the same messages, be that the default. Where it falls back to
     * another algorithm, it has none.
     */
    private List<Optional<Times>> series(TimedChoice ran) {
        return series.computeIfAbsent(
                ran,
                _ -> IntStream.range(0, cells.size())
                        .mapToObj(i -> {
                            TimedCell cell = cells.get(i);
                            TimedChoice sent = TimingLookup.sending(release, ran, calls.get(i));
                            return Stream.concat(
                                            Stream.of(ran),
                                            cell.times().keySet().stream().sorted(Comparator.reverseOrder()))
                                    .filter(timed -> sent.id().equals(ran.id())
                                            && cell.times().containsKey(timed)
                                            && (timed.isDefault() ? defaultRows.ran(cell) : Optional.of(timed))
                                                    .map(each -> TimingLookup.sending(release, each, calls.get(i)))
                                                    .equals(Optional.of(sent)))
                                    .findFirst()
                                    .map(cell::timesOf);
                        })
                        .toList());
    }

    /** How often an algorithm was launched at a position. */
    int launches(TimedChoice ran, int position) {
        return series(ran).get(position).map(Times::repetitions).orElse(0);
    }

    /** Whether both were timed at a size that passes the test. */
    boolean compares(TimedChoice one, TimedChoice other, LongPredicate bytes) {
        List<Optional<Times>> first = series(one);
        List<Optional<Times>> second = series(other);
        return IntStream.range(0, cells.size())
                .anyMatch(i -> first.get(i).isPresent()
                        && second.get(i).isPresent()
                        && bytes.test(cells.get(i).bytes()));
    }

    /** Adds the differences at these positions, less what was expected of each cell. */
    void compare(
            TimedChoice one,
            TimedChoice other,
            IntStream positions,
            ToDoubleFunction<TimedCell> expected,
            Differences into) {
        List<Optional<Times>> first = series(one);
        List<Optional<Times>> second = series(other);
        positions
                .filter(i -> first.get(i).isPresent() && second.get(i).isPresent())
                .forEach(i -> {
                    Times own = first.get(i).orElseThrow();
                    Times rival = second.get(i).orElseThrow();
                    double surprise = Estimate.squeeze(Math.log(own.medianMicros() / rival.medianMicros()))
                            - expected.applyAsDouble(cells.get(i));
                    if (Double.isFinite(surprise)) {
                        into.add(points.get(i), 1.0 / own.repetitions() + 1.0 / rival.repetitions(), surprise);
                    }
                });
    }

    /** The second launch of a candidate against its first; for the default, its launch against that of what it ran at the middle size. */
    Differences repeats(TimedChoice timed, IntStream positions) {
        Differences repeats = new Differences(true);
        positions.forEach(i -> {
            TimedCell cell = cells.get(i);
            double[] logs = Stream.concat(
                            Stream.of(timed),
                            defaultRows.ran(cell).filter(ran -> timed.isDefault() && !ran.isDefault()).stream())
                    .filter(each -> cell.times().containsKey(each))
                    .flatMapToDouble(each -> cell.timesOf(each).logs())
                    .toArray();
            if (logs.length > 1
                    && cell.times().containsKey(timed)
                    && (!timed.isDefault()
                            || cell.timesOf(timed).repetitions() > 1
                            || defaultRows.ran(cell).equals(defaultRows.ran(cells.get(cells.size() / 2))))) {
                // It is scaled to the size of a difference of means, so that both are squeezed alike.
                int launches = cell.timesOf(timed).repetitions();
                repeats.add(points.get(i), 2.0 / launches, Estimate.squeeze((logs[1] - logs[0]) / Math.sqrt(launches)));
            }
        });
        return repeats;
    }

    /** The most by which a cell's fastest is ahead of the median of all, as a logarithm. */
    double lead() {
        return cells.stream()
                .map(cell -> cell.times().values().stream()
                        .mapToDouble(Times::medianMicros)
                        .sorted()
                        .toArray())
                .mapToDouble(micros -> Math.log(micros[(micros.length - 1) / 2] / micros[0]))
                .max()
                .orElse(0);
    }

    /** For fitting, which needs the exact noise: the means of two candidates' own launches, where they send different messages. */
    void contrast(TimedChoice one, TimedChoice other, IntStream positions, Differences into) {
        positions
                .filter(i -> cells.get(i).times().keySet().containsAll(List.of(one, other))
                        && !TimingLookup.sending(release, one, calls.get(i))
                                .equals(TimingLookup.sending(release, other, calls.get(i))))
                .forEach(i -> {
                    double[] own = cells.get(i).timesOf(one).logs().toArray();
                    double[] rival = cells.get(i).timesOf(other).logs().toArray();
                    into.add(
                            points.get(i),
                            1.0 / own.length + 1.0 / rival.length,
                            Estimate.squeeze(StatUtils.mean(own) - StatUtils.mean(rival)));
                });
    }

    /** The most times slower that one can be than another between two sizes, since time grows with the size, and no faster. */
    double worstRatio(TimedChoice one, TimedChoice other, long bytes) {
        int low = position(bytes);
        int high = Math.min(cells.size() - 1, low + 1);
        double most = Math.min(
                micros(one, high),
                micros(one, low) * (double) bytes / (double) cells.get(low).bytes());
        // Should it have grown faster after all, the jump may come at once.
        boolean jumps = micros(one, high) / cells.get(high).bytes()
                > micros(one, low) / cells.get(low).bytes();
        return (jumps ? micros(one, high) : most)
                / Math.max(
                        micros(other, low),
                        micros(other, high)
                                * Math.min(1, (double) bytes / cells.get(high).bytes()));
    }

    private double micros(TimedChoice ran, int position) {
        return series(ran).get(position).map(Times::medianMicros).orElse(Double.NaN);
    }
}
