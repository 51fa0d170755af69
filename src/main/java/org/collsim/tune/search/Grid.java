package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.MessageSize;
import org.collsim.tune.Basis;
import org.collsim.tune.Pricing;
import org.collsim.tune.estimate.Contest;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;
import org.jspecify.annotations.Nullable;

/**
 * One collective's evidence by rank count and size, with the candidates numbered: 0 is no rule. It is built once,
 * and turned into {@link Losses} for each fold of a cross-validation.
 */
final class Grid {
    /**
     * One cell.
     *
     * @param times by candidate, null where it was not timed; at 0, those of what runs without a rule
     * @param picked the candidate that runs the same, or 0 if none of the others does
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed, and read in the innermost loops.
    private record GridCell(RatedCell rated, @Nullable Times[] times, double[] handicaps, int picked) {}

    /** One size of one rank count, with a cell for each job or layout. */
    private record GridPoint(long lookupBytes, List<GridCell> entries) {}

    private record GridRow(Basis basis, SortedMap<Long, GridPoint> points) {}

    private final Collective collective;
    private final Release release;
    private final Reach reach;
    private final MessageSize lookup;

    /** From candidate 1 on. */
    private final List<TimedChoice> options;

    private final SortedMap<Integer, GridRow> lines = new TreeMap<>();
    private int cellsWithoutDefault;

    Grid(Release release, Reach reach, List<Contest> contests) {
        this.release = release;
        this.reach = reach;
        collective = contests.get(0).cell().collective();
        TreeSet<TimedChoice> all = new TreeSet<>();
        contests.forEach(each -> all.addAll(each.options().keySet()));
        options = List.copyOf(all);
        lookup = MessageSize.forRules(release, collective);
        for (Contest each : contests) {
            TimedCell cell = each.cell();
            Call call = cell.call();
            if ((cell.hasRivals() || each.rated().inGap())
                    && (reach.han().isPresent() || !lookup.wraps(call, call.root()))) {
                lines.computeIfAbsent(
                                cell.ranks(), unused -> new GridRow(each.rated().basis(), new TreeMap<>()))
                        .points
                        .computeIfAbsent(cell.bytes(), unused -> new GridPoint(lookupBytes(call), new ArrayList<>()))
                        .entries
                        .add(entry(each));
            }
        }
    }

    private long lookupBytes(Call call) {
        return reach.han().isPresent() ? call.blockBytes() : lookup.bytes(call, call.root());
    }

    private GridCell entry(Contest contest) {
        TimedCell cell = contest.cell();
        double[] handicaps = new double[candidateCount()];
        @Nullable Times[] times = new Times[handicaps.length];
        int picked = 0;
        for (int i = 1; i < times.length; i++) {
            TimedChoice timed = contest.options().get(options.get(i - 1));
            times[i] = timed == null ? null : cell.timesOf(timed);
            handicaps[i] = contest.handicaps().getOrDefault(options.get(i - 1), 0.0);
            picked = timed != null && contest.kept().equals(Optional.of(timed)) ? i : picked;
        }
        cellsWithoutDefault += contest.kept().isEmpty() && !contest.rated().inGap() ? 1 : 0;
        // What is not known to be slower is not replaced.
        times[0] = cell.timesOf(contest.kept().orElseGet(cell::fastest));
        return new GridCell(contest.rated(), times, handicaps, picked);
    }

    Collective collective() {
        return collective;
    }

    Reach reach() {
        return reach;
    }

    int candidateCount() {
        return options.size() + 1;
    }

    /** Null for no rule. */
    @Nullable
    TimedChoice option(int candidate) {
        return candidate == 0 ? null : options.get(candidate - 1);
    }

    /** Null unless it is one of tuned's algorithms. */
    @Nullable
    Choice choice(int candidate) {
        return candidate == 0 ? null : options.get(candidate - 1).choice();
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
                .filter(entry -> !entry.rated.inGap())
                .flatMap(entry -> entry.rated.cell().times().values().stream())
                .mapToInt(times -> times.repetitions() > 1 ? 1 : -1)
                .sum();
    }

    /** For each run that was repeated: how far its second launch lay from its first, on average over the sizes. */
    DoubleStream moves() {
        return lines.values().stream()
                .flatMapToDouble(line -> options.stream()
                        .flatMapToDouble(option -> line.points.values().stream()
                                .flatMap(point -> point.entries.stream())
                                .map(entry -> entry.rated.cell().times().get(option))
                                .filter(times -> times != null && times.repetitions() > 1)
                                .mapToDouble(Times::logMove)
                                .average()
                                .stream()));
    }

    /**
     * Whether a rule for one rank count, between two lookup sizes, may serve another: all that it would fall back to there
     * was timed here, and han may hand on what it hands on.
     */
    boolean carriesOver(int candidate, int ranks, int otherRanks, long fromBytes, long endBytes) {
        Choice choice = choice(candidate);
        for (GridPoint point : Objects.requireNonNull(lines.get(ranks)).points.values()) {
            TimedCell first = point.entries.get(0).rated.cell();
            Call there = first.withRanks(otherRanks).call();
            long bytes = lookupBytes(there);
            if (bytes < fromBytes || bytes >= endBytes) {
                continue;
            }
            if (TimedChoice.DEFAULT.equals(option(candidate))
                    && reach.han()
                            .filter(may -> !may.test(first.withRanks(otherRanks)))
                            .isPresent()) {
                return false;
            }
            if (choice != null) {
                Choice runs = Pricing.running(release, choice, there);
                Call here = first.call();
                if (!runs.equals(Pricing.running(release, choice, here))
                        && point.entries.stream()
                                .allMatch(entry -> Pricing.timedRunning(release, entry.rated.cell(), here, runs)
                                        .isEmpty())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The losses of each rank count, ascending, on the repetitions that the view keeps; it gives null for none. */
    List<Losses> losses(Function<Times, @Nullable Times> view) {
        return losses(view, false);
    }

    /** On all repetitions, and with the sizes that were estimated between those that were timed. */
    List<Losses> withGaps() {
        return losses(times -> times, true);
    }

    private List<Losses> losses(Function<Times, @Nullable Times> view, boolean gaps) {
        List<Losses> rows = new ArrayList<>();
        lines.forEach((ranks, line) -> {
            List<Losses.Size> sizes = new ArrayList<>();
            line.points.forEach((bytes, point) -> size(bytes, point, view, gaps).ifPresent(sizes::add));
            if (!sizes.isEmpty()) {
                rows.add(new Losses(ranks, line.basis, line.points.firstKey(), line.points.lastKey(), sizes));
            }
        });
        return rows;
    }

    private Optional<Losses.Size> size(
            long bytes, GridPoint point, Function<Times, @Nullable Times> view, boolean gaps) {
        double[] sums = new double[candidateCount()];
        double[] handicaps = new double[sums.length];
        int[] counts = new int[sums.length];
        double weight = 0;
        for (GridCell entry : point.entries) {
            Times untuned = entry.rated.inGap() && !gaps ? null : view.apply(Objects.requireNonNull(entry.times[0]));
            weight += untuned == null ? 0 : entry.rated.weight();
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
                        bytes, point.lookupBytes, weight, point.entries.get(0).picked, sums, handicaps));
    }
}
