package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.estimate.SimulatedTimes;
import org.collsim.estimate.Variants;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.timings.Conditions;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;

/** Invented timings of the default and of every variant, from 4 B to 1 MiB. */
public final class MadeUp {
    /** NaN leaves a time out. The choice is null for the default. */
    interface Time {
        double micros(Choice choice, int ranks, long bytes);
    }

    private final Configuration configuration;
    private final List<TimedCell> cells = new ArrayList<>();
    private final Random random = new Random(1);
    private int repetitions = 1;
    private double noise;
    private double luck;
    private long maxBytes = 1 << 20;
    private ToDoubleFunction<Random> draw = Random::nextGaussian;

    MadeUp(Configuration configuration) {
        this.configuration = configuration;
    }

    MadeUp noisy(double deviation, int times) {
        noise = deviation;
        repetitions = times;
        return this;
    }

    /** Each launch is off by one factor at all its sizes. */
    MadeUp lucky(double deviation, int seed) {
        luck = deviation;
        random.setSeed(seed);
        return this;
    }

    /** The distribution of a launch's luck, before it is scaled. */
    MadeUp drawing(ToDoubleFunction<Random> distribution) {
        draw = distribution;
        return this;
    }

    MadeUp upTo(long bytes) {
        maxBytes = bytes;
        return this;
    }

    MadeUp add(Collective collective, Time time, int... rankCounts) {
        for (int ranks : rankCounts) {
            List<Choice> choices = new ArrayList<>(Variants.of(configuration.tuned(), collective, ranks, 1 << 20));
            choices.add(null);
            Map<Choice, double[]> launches = new HashMap<>();
            choices.forEach(choice -> launches.put(
                    choice,
                    DoubleStream.generate(() -> draw.applyAsDouble(random))
                            .limit(repetitions)
                            .toArray()));
            boolean barrier = collective == Collective.BARRIER;
            for (long bytes = 4; bytes <= (barrier ? 4 : maxBytes); bytes *= 2) {
                SortedMap<TimedChoice, Times> times = new TreeMap<>();
                for (Choice choice : choices) {
                    double micros = time.micros(choice, ranks, bytes);
                    if (!Double.isNaN(micros)) {
                        times.put(new TimedChoice(choice), repeat(micros, launches.get(choice)));
                    }
                }
                cells.add(new TimedCell(
                        collective, ranks, barrier ? 0 : bytes, 0, Conditions.UNKNOWN, Metric.SLOWEST, times));
            }
        }
        return this;
    }

    /** For every collective, a winner that changes with the turn, the ranks and in odd turns the size. */
    static Measurements rotating(Configuration configuration, int turn) {
        MadeUp timings = new MadeUp(configuration);
        List<Integer> rankCounts = List.of(2, 4, 6, 8, 12);
        for (Collective collective : Collective.values()) {
            for (int count : rankCounts) {
                List<Choice> variants = Variants.of(configuration.tuned(), collective, count, 1 << 20);
                Time time = (choice, ranks, bytes) -> {
                    int winner = 5 * turn + rankCounts.indexOf(ranks) + (turn % 2 == 1 && bytes < 256 ? 7 : 0);
                    return choice != null && choice.equals(variants.get(variants.size() - 1 - winner % variants.size()))
                            ? 1
                            : 10;
                };
                timings.add(collective, time, count);
            }
        }
        return timings.measurements();
    }

    /** Adds han's variants to the cells of a collective that span nodes. NaN leaves a time out. */
    MadeUp han(Collective collective, ToDoubleBiFunction<HanChoice, TimedCell> time) {
        Map<List<Object>, double[]> launches = new HashMap<>();
        cells.replaceAll(cell -> {
            if (cell.collective() != collective || !configuration.layout().spansNodes(cell.ranks())) {
                return cell;
            }
            SortedMap<TimedChoice, Times> times = new TreeMap<>(cell.times());
            for (HanChoice choice : configuration.han().variants(collective, 1 << 20)) {
                double micros = time.applyAsDouble(choice, cell);
                if (!Double.isNaN(micros)) {
                    times.put(
                            TimedChoice.of(choice),
                            repeat(
                                    micros,
                                    launches.computeIfAbsent(
                                            List.of(choice, cell.ranks()),
                                            unused -> DoubleStream.generate(() -> draw.applyAsDouble(random))
                                                    .limit(repetitions)
                                                    .toArray())));
                }
            }
            return cell.withTimes(times);
        });
        return this;
    }

    /**
     * For han's collectives on one to four nodes of the configuration's layout. Below and above 256 bytes, the turn
     * decides whether han or tuned wins, and with which choice.
     */
    public static Measurements rotatingAcrossNodes(Configuration configuration, int turn) {
        MadeUp timings = new MadeUp(configuration);
        int node = configuration.layout().ranksPerNode();
        for (Collective collective : Collective.values()) {
            List<HanChoice> hans = configuration.han().variants(collective, 1 << 20);
            for (int count = node; count <= 4 * node && !hans.isEmpty(); count += node) {
                List<Choice> variants = Variants.of(configuration.tuned(), collective, count, 1 << 20);
                timings.add(
                        collective,
                        (choice, ranks, bytes) -> choice == null
                                ? Double.NaN
                                : choice.equals(variants.get(
                                                (5 * turn + ranks + (bytes < 256 ? 3 : 0)) % variants.size()))
                                        ? 2
                                        : 10,
                        count);
            }
            timings.han(collective, (choice, cell) -> {
                boolean wins = (cell.bytes() < 256) == ((turn + collective.ordinal()) % 3 > 0);
                return !wins ? 20 : choice.equals(hans.get((hans.size() - 1 + turn) % hans.size())) ? 1 : 1.5;
            });
        }
        return timings.measurements();
    }

    Measurements measurements() {
        return new Measurements(cells, List.of(), cells.size(), List.of());
    }

    Tuning tune(TuneOptions options) {
        return Tuner.tune(configuration, measurements(), options);
    }

    private Times repeat(double micros, double[] launches) {
        return Times.of(DoubleStream.of(launches)
                .map(launch -> micros * Math.exp(luck * launch + noise * random.nextGaussian()))
                .toArray());
    }

    /** No collective of any release has more. */
    public static final int MOST_ALGORITHMS = 9;

    /** For every collective, the algorithm whose turn it is wins everywhere: unsegmented on 4 ranks, segmented on 5. */
    public static Measurements eachInTurn(Configuration configuration, int turn) {
        MadeUp timings = new MadeUp(configuration).upTo(1 << 14);
        for (Collective collective : Collective.values()) {
            int id = 1
                    + turn
                            % Math.max(
                                    1,
                                    TunedAlgorithm.of(configuration.release(), collective)
                                            .size());
            timings.add(
                    collective,
                    (choice, ranks, bytes) ->
                            choice == null || choice.algorithm().id() != id
                                    ? 10
                                    : (choice.segmentBytes() > 0) == (ranks == 5) ? 1 : 2,
                    4,
                    5);
        }
        return timings.measurements();
    }

    /** The simulator's times for every variant, at every fourth size from 4 B to 1 MiB. */
    public static Measurements simulated(Predictor truth, Collective collective, int... rankCounts) {
        Conditions placed = new Conditions("", 0, truth.layout().ranksPerNode(), "", "");
        List<TimedCell> cells = IntStream.of(rankCounts)
                .boxed()
                .flatMap(ranks -> LongStream.iterate(4, bytes -> bytes <= 1 << 20, bytes -> 4 * bytes)
                        .mapToObj(bytes ->
                                new TimedCell(collective, ranks, bytes, 0, placed, Metric.SLOWEST, new TreeMap<>())))
                .toList();
        return new Measurements(
                new SimulatedTimes(truth, Predictor.MAX_WORK, 2)
                        .predict(
                                cells,
                                cell -> Variants.of(
                                        truth.selector().configuration().tuned(), collective, cell.ranks(), 1 << 20),
                                ProgressListener.SILENT),
                List.of(),
                1,
                List.of());
    }
}
