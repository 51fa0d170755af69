package org.collsim.estimate;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.io.ProgressListener;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Call;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;

/**
 * The simulator's times for many cells. It runs on a few sizes and draws straight lines between them. A call that is too
 * much work is scaled up from fewer ranks.
 */
public final class SimulatedTimes {
    private record Sampled(TimedCell cell, Choice choice) {}

    private final Predictor predictor;
    private final long maxWork;
    private final int sizeDoublings;
    private final Map<Sampled, Boolean> affordable = new HashMap<>();
    private final Map<Sampled, Double> micros = new HashMap<>();

    /** @param maxWork the most messages of a call that is simulated
     * @param sizeDoublings from one simulated size to the next
     */
    public SimulatedTimes(Predictor predictor, long maxWork, int sizeDoublings) {
        this.predictor = predictor;
        this.maxWork = maxWork;
        this.sizeDoublings = sizeDoublings;
    }

    /** The cells with a time for each of their choices that does not fail. */
    public List<TimedCell> predict(
            List<TimedCell> cells, Function<TimedCell, List<Choice>> choices, ProgressListener progress) {
        // A first pass collects the samples, so that they are simulated as one batch.
        micros.clear();
        timed(cells, choices);
        List<Sampled> samples = List.copyOf(micros.keySet());
        double[] simulated = predictor.uncorrectedMicros(
                samples.stream()
                        .map(sample -> predictor.run(sample.cell, sample.choice))
                        .toList(),
                progress.phase("predicting"));
        IntStream.range(0, simulated.length).forEach(i -> micros.put(samples.get(i), simulated[i]));
        return timed(cells, choices);
    }

    private List<TimedCell> timed(List<TimedCell> cells, Function<TimedCell, List<Choice>> choices) {
        Map<Sampled, Double> ends = new HashMap<>();
        return cells.stream()
                .map(cell -> timed(cell, choices.apply(cell), ends))
                .toList();
    }

    /** @param ends the times at the ends of the lines, which many cells share */
    private TimedCell timed(TimedCell cell, List<Choice> choices, Map<Sampled, Double> ends) {
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        long low = cell.bytes() < Float.BYTES
                ? cell.bytes()
                : Math.max(Float.BYTES, 1L << (Sizes.log2(cell.bytes()) / sizeDoublings * sizeDoublings));
        long high = 1L << ((Long.numberOfTrailingZeros(Math.max(1, low)) / sizeDoublings + 1) * sizeDoublings);
        Call call = cell.call();
        for (Choice choice : choices) {
            Choice running = TimingLookup.running(predictor.selector().release(), choice, call);
            LongToDoubleFunction end = bytes -> ends.computeIfAbsent(
                    new Sampled(cell.at(cell.ranks(), bytes), running), each -> scaled(each.cell, running));
            double least = end.applyAsDouble(low);
            double time = low == cell.bytes()
                    ? least
                    : least + (end.applyAsDouble(high) - least) * (double) (cell.bytes() - low) / (double) (high - low);
            if (time > 0) {
                times.put(new TimedChoice(choice), Times.of(time * predictor.correction(predictor.run(cell, choice))));
            }
        }
        return cell.withTimes(times);
    }

    /** From the largest power of two of ranks that is affordable and spans nodes, growing as it did up to there. */
    private double scaled(TimedCell cell, Choice choice) {
        int across = 2 * Integer.highestOneBit(predictor.layout().ranksPerNode());
        int ranks = cell.ranks();
        while (ranks > across
                && !affordable.computeIfAbsent(
                        sample(cell, ranks, choice),
                        // A call that fails at once is cheap, and one on half the ranks may not be.
                        own -> Stream.of(own.cell, cell.at(Math.max(2, own.cell.ranks() / 2), cell.bytes()))
                                .allMatch(each -> predictor.work(predictor.run(each, choice)) <= maxWork))) {
            ranks = Integer.highestOneBit(ranks - 1);
        }
        double there = micros.computeIfAbsent(sample(cell, ranks, choice), _ -> 1.0);
        if (ranks == cell.ranks()) {
            return there;
        }
        double half = micros.computeIfAbsent(sample(cell, Math.max(2, ranks / 2), choice), _ -> 1.0);
        return there * Math.pow((double) cell.ranks() / ranks, Math.clamp(Math.log(there / half) / Math.log(2), 0, 1));
    }

    private Sampled sample(TimedCell cell, int ranks, Choice choice) {
        TimedCell there = cell.at(ranks, cell.bytes());
        return new Sampled(
                there,
                requireNonNull(
                        TimingLookup.sending(predictor.selector().release(), new TimedChoice(choice), there.call())
                                .choice()));
    }
}
