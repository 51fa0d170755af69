package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Simulator;
import org.collsim.tune.Pricing;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * Keeps the mean over ranks from flattering an algorithm that most ranks leave early. The slowest rank's time is the
 * mean times a <i>lag</i>, which is measured where it can be and else simulated. Where a lag is simulated, the simulated
 * slowest times are also compared directly, because a measured mean says little about a rank that it hardly includes.
 */
public final class SlowestRank {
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

    private final Model model;
    private final Selector untuned;
    private final ProgressListener progress;
    private final Map<Model.Run, Optional<Prediction>> predictions = new HashMap<>();
    private final Map<List<Object>, Lag> hanLags = new HashMap<>();
    private final Map<Model.Run, Model.Run> reduced = new HashMap<>();
    private final Set<Model.Run> wanted = new LinkedHashSet<>();

    public SlowestRank(Model model, Configuration untuned, ProgressListener progress) {
        this.model = model;
        this.untuned = Selector.of(untuned);
        this.progress = progress;
    }

    /** Sets the handicaps where cells hold the mean. What cannot be simulated has no lag if it is kept, and is not chosen. */
    public void guard(List<Contest> contests) {
        List<Runnable> afterwards = new ArrayList<>();
        List<Contest> means = contests.stream()
                .filter(each -> each.cell().metric() == Metric.MEAN)
                .toList();
        Set<List<Object>> gaining = new HashSet<>();
        means.forEach(contest -> contest.options().forEach((option, timed) -> {
            if (contest.cell().medianMicros(timed) < keptMicros(contest)) {
                gaining.add(List.of(contest.cell().collective(), contest.cell().ranks(), option));
            }
        }));
        for (Contest contest : means) {
            TimedCell cell = contest.cell();
            TimedChoice kept = contest.kept().orElse(TimedChoice.DEFAULT);
            Call call = cell.call(model.layout());
            List<TimedCell> sizes = simulatedSizes(cell);
            contest.options().forEach((option, timed) -> {
                boolean hopeful = cell.medianMicros(timed) < HOPELESS * keptMicros(contest)
                        && gaining.contains(List.of(cell.collective(), cell.ranks(), option));
                contest.handicaps().put(option, timed.equals(kept) || hopeful ? 0 : Double.POSITIVE_INFINITY);
                for (TimedCell size : hopeful && !timed.equals(kept) ? sizes : List.<TimedCell>of()) {
                    Supplier<Lag> own = lag(size, call, timed);
                    Supplier<Lag> rival = lag(size, call, kept);
                    afterwards.add(
                            () -> contest.handicaps().merge(option, own.get().handicap(rival.get()), Math::max));
                }
            });
        }
        List<Model.Run> runs = List.copyOf(wanted);
        wanted.clear();
        List<Optional<Prediction>> found =
                runs.isEmpty() ? List.of() : model.predictions(runs, progress.phase("simulating the slowest rank"));
        for (int i = 0; i < found.size(); i++) {
            predictions.put(runs.get(i), found.get(i));
        }
        afterwards.forEach(Runnable::run);
    }

    private static double keptMicros(Contest contest) {
        return contest.kept().map(contest.cell()::medianMicros).orElseGet(contest.cell()::slowestMicros);
    }

    /** Only powers of four are simulated. A size between two takes the worse of them. */
    private static List<TimedCell> simulatedSizes(TimedCell cell) {
        long below = cell.bytes() < 4
                ? cell.bytes()
                : 1L << (Long.numberOfTrailingZeros(Long.highestOneBit(cell.bytes())) & ~1);
        return LongStream.of(below, below == cell.bytes() ? below : 4 * below)
                .distinct()
                .mapToObj(bytes -> new TimedCell(
                        cell.collective(),
                        cell.ranks(),
                        bytes,
                        cell.typeBytes(),
                        cell.conditions(),
                        cell.metric(),
                        cell.times()))
                .toList();
    }

    /** Of what a timing ran in the real call, at the cell's size. To be asked once the wanted runs are simulated. */
    private Supplier<Lag> lag(TimedCell cell, Call real, TimedChoice timed) {
        if (cell.times().containsKey(timed) && !Double.isNaN(cell.timesOf(timed).lag())) {
            return () -> new Lag(cell.timesOf(timed).lag(), Double.NaN);
        }
        TimedChoice ran =
                timed.isDefault() ? Pricing.named(untuned.select(real)).orElse(timed) : timed;
        Call call = cell.call(model.layout());
        HanChoice han = ran.han();
        if (han != null) {
            return () -> hanLags.computeIfAbsent(List.of(call, han), unused -> lag(call, han));
        }
        Optional<Model.Run> run = Optional.ofNullable(ran.choice())
                .map(choice -> reduced.computeIfAbsent(
                        new Model.Run(call, Pricing.running(untuned.release(), choice, real), Metric.MEAN),
                        whole -> run(cell, whole)));
        run.filter(each -> !predictions.containsKey(each)).ifPresent(wanted::add);
        return () -> run.flatMap(each -> predictions
                        .getOrDefault(each, Optional.empty())
                        .map(seen -> Lag.of(seen, each.call().commSize() == cell.ranks())))
                .orElse(Lag.UNKNOWN);
    }

    private Lag lag(Call call, HanChoice choice) {
        Configuration configuration = untuned.configuration();
        Simulator simulator = new Simulator(
                model.machine(),
                Selector.of(configuration.with(configuration.han().forcing(choice))));
        if (simulator.execution(call).estimatedMessages() > Model.MAX_WORK) {
            return Lag.UNKNOWN;
        }
        Prediction seen = simulator.predict(call);
        return seen.completes() ? Lag.of(seen, true) : Lag.UNKNOWN;
    }

    private Model.Run run(TimedCell cell, Model.Run run) {
        Call call = run.call();
        Choice choice = run.choice();
        long ranks = cell.ranks();
        if (ranks > ALL_PAIRS_RANKS && choice.segmentBytes() == 0 && model.work(run) > ranks * ranks / 2) {
            int nodes = Math.min(call.layout().nodes(cell.ranks()), ALL_PAIRS_RANKS);
            Layout fewer =
                    new Conditions("", nodes, 0, cell.conditions().mapBy(), "").layout(ALL_PAIRS_RANKS, model.layout());
            return new Model.Run(cell.withRanks(ALL_PAIRS_RANKS).call().withLayout(fewer), choice, Metric.MEAN);
        }
        return run;
    }
}
