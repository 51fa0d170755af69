package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.collsim.catalogue.Choice;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Machine;
import org.collsim.tune.Pricing;
import org.collsim.tune.RankCounts;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Variants;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;

/** Cells whose times come from the simulator. */
public final class Simulated {
    private static final long MAX_BYTES = 1 << 20;
    private static final int SIZE_STEP = 4;

    /** Without a list of rank counts, those of this many nodes are served, up to a number of ranks. */
    private static final int USUAL_NODES = 8;

    private static final int USUAL_MIN_RANKS = 64;
    private static final int USUAL_MAX_RANKS = 256;

    /**
     * A cell that is yet to be predicted.
     *
     * @param cell it has no times
     * @param factor what each predicted time is multiplied by
     */
    public record Wanted(TimedCell cell, List<Choice> choices, ToDoubleFunction<Model.Run> factor) {}

    private Simulated() {}

    /** The collectives and rank counts of the options, or on the usual ones if there are none. */
    public static List<TimedCell> cells(Configuration configuration, TuneOptions options, ProgressListener progress) {
        Machine machine = options.machine().orElseThrow();
        List<Integer> ranks = options.ranks();
        Model model = Model.of(machine, configuration);
        int ranksPerNode = model.layout().ranksPerNode();
        int most = (int) Math.max(USUAL_MIN_RANKS, Math.min(USUAL_MAX_RANKS, (long) USUAL_NODES * ranksPerNode));
        List<Wanted> requests = new ArrayList<>();
        for (Collective collective : new TreeSet<>(options.scope().collectives())) {
            for (int count : ranks.isEmpty() ? RankCounts.upTo(most, ranksPerNode) : ranks) {
                // The scans are basic's until a file names them, so there is no default to predict.
                if (Pricing.choice(model.selector().select(Call.of(collective, count, 1, 4)))
                        .isPresent()) {
                    requests.addAll(requests(model, collective, count, MAX_BYTES, options.metric()));
                }
            }
        }
        List<TimedCell> cells = predict(model, requests, progress).stream()
                .filter(TimedCell::hasRivals)
                .toList();
        if (cells.isEmpty()) {
            throw new InputException(
                    "nothing can be simulated: tuned does not decide these collectives by default, or the rank counts are past the limit of "
                            + Model.MAX_WORK / 1_000_000 + " million messages for each call that tune simulates");
        }
        return cells;
    }

    /** The times of all {@link Variants} and of what the default picks, at sizes up to the given one. */
    public static List<Wanted> requests(Model model, Collective collective, int ranks, long maxBytes, Metric metric) {
        Conditions conditions = new Conditions("", 0, model.layout().ranksPerNode(), "", "");
        List<Choice> variants = Variants.of(model.selector().configuration().tuned(), collective, ranks, maxBytes);
        TreeSet<Long> sizes = new TreeSet<>(List.of(collective == Collective.BARRIER ? 0 : maxBytes));
        for (long bytes = SIZE_STEP; bytes < sizes.last(); bytes *= SIZE_STEP) {
            sizes.add(bytes);
        }
        List<Wanted> requests = new ArrayList<>();
        for (long bytes : sizes) {
            TimedCell cell = new TimedCell(collective, ranks, bytes, 0, conditions, metric, new TreeMap<>());
            List<Choice> choices = new ArrayList<>(variants);
            Pricing.choice(model.selector().select(cell.call()))
                    .filter(picked -> !variants.contains(picked))
                    .ifPresent(choices::add);
            requests.add(new Wanted(cell, choices, model::correction));
        }
        return requests;
    }

    /** A cell for each request, without the choices that fail or are too large to predict. */
    public static List<TimedCell> predict(Model model, List<Wanted> requests, ProgressListener progress) {
        List<Model.Run> runs = new ArrayList<>();
        for (Wanted request : requests) {
            request.choices.forEach(choice -> runs.add(model.run(request.cell, choice)));
        }
        double[] micros = model.uncorrectedMicros(runs, progress.phase("predicting"));
        List<TimedCell> cells = new ArrayList<>();
        int next = 0;
        for (Wanted request : requests) {
            SortedMap<TimedChoice, Times> times = new TreeMap<>();
            for (Choice choice : request.choices) {
                double time = micros[next] * request.factor.applyAsDouble(runs.get(next));
                next++;
                if (!Double.isNaN(time)) {
                    times.put(new TimedChoice(choice), Times.of(time));
                }
            }
            cells.add(request.cell.withTimes(times));
        }
        return cells;
    }
}
