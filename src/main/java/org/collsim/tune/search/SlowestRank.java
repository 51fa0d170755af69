package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.ProgressListener;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.sim.time.Prediction;
import org.collsim.timings.Conditions;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/**
 * Keeps the mean over ranks from flattering an algorithm that most ranks leave early. The slowest rank's time is the
 * mean times a <i>lag</i>, which is measured where it can be and else simulated. Where a lag is simulated, the simulated
 * slowest times are also compared directly, because a measured mean says little about a rank that it hardly includes.
 */
final class SlowestRank {
    /** An option this many times slower in the mean than what it would replace is not simulated, and not chosen. */
    private static final double HOPELESS = 2;

    /** Where every rank talks to every other, the lag hardly changes with the ranks, so no more are simulated. */
    private static final int ALL_PAIRS_RANKS = 32;

    /** The simulator may be wrong by this factor, so only a larger difference between slowest times counts. */
    private static final double MODEL_ERROR = 3;

    /** @param slowestNanos NaN unless the whole call was simulated */
    private record Lag(double ratio, double slowestNanos) {
        static final Lag UNKNOWN = new Lag(Double.NaN, Double.NaN);

        static Lag of(Prediction seen, boolean whole) {
            double slowest = Math.max(1, seen.finishNanos());
            return new Lag(slowest / Math.max(1, seen.meanNanos()), whole ? slowest : Double.NaN);
        }
        /** The logarithm of the factor by which the mean flatters this, compared with a rival. */
        double handicap(Lag rival) {
            return Double.isNaN(ratio) || slowestNanos > MODEL_ERROR * rival.slowestNanos
                    ? Double.POSITIVE_INFINITY
                    : Math.log(ratio / (Double.isNaN(rival.ratio) ? 1 : rival.ratio));
        }
    }

    private final Predictor model;

    private final ProgressListener progress;
    private final Map<Predictor.Run, Optional<Prediction>> predictions = new HashMap<>();

    private final Map<Predictor.Run, Predictor.Run> reduced = new HashMap<>();
    private final Set<Predictor.Run> wanted = new LinkedHashSet<>();

    SlowestRank(Predictor model, ProgressListener progress) {
        this.model = model;

        this.progress = progress;
    }

    /** Sets the handicaps where cells hold the mean. What cannot be simulated has no lag if it is kept, and is not chosen. */
    void guard(List<CellOptions> cells) {
        List<Runnable> afterwards = new ArrayList<>();
        List<CellOptions> means = cells.stream()
                .filter(each -> each.cell().metric() == Metric.MEAN)
                .toList();
        BiFunction<CellOptions, TimedChoice, List<Object>> row =
                (each, option) -> List.of(each.collective(), each.ranks(), option);
        Set<List<Object>> gaining = new HashSet<>();
        means.forEach(each -> each.options().keySet().stream()
                .filter(option -> each.cost(option) < 0)
                .forEach(option -> gaining.add(row.apply(each, option))));
        for (CellOptions each : means) {
            Call call = each.cell().call(model.layout());
            each.options()
                    .entrySet()
                    .removeIf(option -> option.getValue().loss() != 0
                            && (option.getValue().logRatio() > Math.log(HOPELESS)
                                    || !gaining.contains(row.apply(each, option.getKey()))));
            each.options().forEach((option, outlook) -> {
                for (TimedCell size : outlook.logRatio() == 0 ? List.<TimedCell>of() : simulatedSizes(each.cell())) {
                    Supplier<Lag> own = lag(size, call, outlook.runs());
                    Supplier<Lag> rival = lag(size, call, each.kept());
                    afterwards.add(() -> each.options()
                            .computeIfPresent(
                                    option,
                                    (key, old) -> old.withHandicap(
                                            Math.max(old.handicap(), own.get().handicap(rival.get())))));
                }
            });
        }
        List<Predictor.Run> runs = List.copyOf(wanted);
        wanted.clear();
        List<Optional<Prediction>> found =
                runs.isEmpty() ? List.of() : model.predictions(runs, progress.phase("simulating the slowest rank"));
        IntStream.range(0, found.size()).forEach(i -> predictions.put(runs.get(i), found.get(i)));
        afterwards.forEach(Runnable::run);
    }

    /** Only powers of four are simulated. A size between two takes the worse of them. */
    private static List<TimedCell> simulatedSizes(TimedCell cell) {
        long below = cell.bytes() < 4 ? cell.bytes() : 1L << (Sizes.log2(cell.bytes()) & ~1);
        return LongStream.of(below, below == cell.bytes() ? below : 4 * below)
                .distinct()
                .mapToObj(bytes -> cell.at(cell.ranks(), bytes).withTimes(cell.times()))
                .toList();
    }

    /** Of what runs in the real call, at the cell's size. To be asked once the wanted runs are simulated. */
    private Supplier<Lag> lag(TimedCell cell, Call real, TimedChoice timed) {
        if (cell.times().containsKey(timed) && !Double.isNaN(cell.timesOf(timed).lag())) {
            return () -> new Lag(cell.timesOf(timed).lag(), Double.NaN);
        }
        if (timed.isDefault() || timed.vendor() != null) {
            return () -> Lag.UNKNOWN;
        }
        TimedChoice running = timed.choice() == null
                ? timed
                : new TimedChoice(TimingLookup.running(model.selector().release(), timed.choice(), real));
        Predictor.Run run = reduced.computeIfAbsent(
                new Predictor.Run(cell.call(model.layout()), running, Metric.MEAN),
                whole -> whole.isHans() ? whole : run(cell, whole));
        if (!predictions.containsKey(run)) {
            wanted.add(run);
        }
        return () -> predictions
                .getOrDefault(run, Optional.empty())
                .map(seen -> Lag.of(seen, run.call().commSize() == cell.ranks()))
                .orElse(Lag.UNKNOWN);
    }

    private Predictor.Run run(TimedCell cell, Predictor.Run run) {
        Call call = run.call();
        Choice choice = run.choice();
        long ranks = cell.ranks();
        if (ranks > ALL_PAIRS_RANKS && choice.segmentBytes() == 0 && model.work(run) > ranks * ranks / 2) {
            int nodes = Math.min(call.layout().nodes(cell.ranks()), ALL_PAIRS_RANKS);
            Layout fewer =
                    new Conditions("", nodes, 0, cell.conditions().mapBy(), "").layout(ALL_PAIRS_RANKS, model.layout());
            return new Predictor.Run(cell.withRanks(ALL_PAIRS_RANKS).call().withLayout(fewer), choice, Metric.MEAN);
        }
        return run;
    }
}
