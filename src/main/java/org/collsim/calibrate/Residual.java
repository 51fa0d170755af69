package org.collsim.calibrate;

import static java.util.Comparator.comparingLong;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.collsim.calibrate.Predictor.Run;
import org.collsim.io.ProgressListener;
import org.collsim.io.collect.Grouping;
import org.collsim.sim.engine.Batch;

/** A measurement beside the model's time for it. */
record Residual(Observation observation, double predictedMicros) {

    /** Runs of more messages than this are not all simulated: see {@link RisingSizes}. */
    private static final long COSTLY_WORK = 3000;

    /** Predicts each observation, without corrections, and leaves out those that the model cannot. */
    public static List<Residual> of(Predictor model, List<Observation> observations, ProgressListener progress) {
        Map<List<Object>, List<Run>> alike = Grouping.inOrder(
                observations.stream().map(Observation::run).map(model::executed).toList(),
                run -> List.of(
                        run.timed(),
                        run.metric(),
                        run.call().commSize(),
                        run.call().layout()));
        List<List<Run>> series = alike.values().stream()
                .map(runs -> runs.stream()
                        .distinct()
                        .sorted(comparingLong(run -> run.call().blockBytes()))
                        .toList())
                .toList();
        Map<Run, Double> micros = new ConcurrentHashMap<>();
        Batch batch = new Batch();
        for (List<Run> runs : series) {
            long work = model.work(runs.getLast());
            batch.add(work > Predictor.MAX_WORK ? 0 : work * runs.size(), done -> {
                double[] own = work > COSTLY_WORK
                        ? RisingSizes.micros(model, runs)
                        : runs.stream().mapToDouble(model::uncorrectedMicros).toArray();
                IntStream.range(0, own.length).forEach(i -> micros.put(runs.get(i), own[i]));
                return Optional.empty();
            });
        }
        batch.runAll(progress.phase("comparing"));
        return observations.stream()
                .map(each -> new Residual(each, micros.getOrDefault(model.executed(each.run()), Double.NaN)))
                .filter(each -> !Double.isNaN(each.predictedMicros))
                .toList();
    }

    Residual correctedBy(Predictor model) {
        return new Residual(observation, predictedMicros * model.correction(observation.run()));
    }
}
