package org.collsim.tune.calibrate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.collsim.catalogue.Fallbacks;

/** Predicts many runs on all cores, and those that fall back to the same algorithm only once. */
public final class Predictions {
    private Predictions() {}

    /** The uncorrected time of each run, as {@link Model#uncorrectedMicros} gives it. */
    public static double[] of(Model model, List<Model.Run> runs, String phase, Phases progress) {
        return of(model, runs, model::uncorrectedMicros, phase, progress);
    }

    /** Any figure that the model gives for a run. */
    public static double[] of(
            Model model, List<Model.Run> runs, ToDoubleFunction<Model.Run> figure, String phase, Phases progress) {
        Map<Model.Run, Integer> positions = new HashMap<>();
        List<Model.Run> distinct = new ArrayList<>();
        int[] positionOf = new int[runs.size()];
        for (int i = 0; i < positionOf.length; i++) {
            Model.Run run = runs.get(i);
            Model.Run executed = new Model.Run(
                    run.call(),
                    Fallbacks.executed(model.selector().release(), run.choice(), run.call(), 0),
                    run.conditions(),
                    run.metric());
            positionOf[i] = positions.computeIfAbsent(executed, unused -> distinct.size());
            if (positionOf[i] == distinct.size()) {
                distinct.add(executed);
            }
        }
        long[] work = distinct.stream()
                .mapToLong(model::work)
                .map(each -> each > Model.MAX_WORK ? 0 : each)
                .toArray();
        long total = Arrays.stream(work).sum();
        // The largest go first, so that no core is left with one of them at the end.
        List<Integer> order = IntStream.range(0, work.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -work[i]))
                .toList();
        double[] figures = new double[work.length];
        AtomicInteger next = new AtomicInteger();
        AtomicLong done = new AtomicLong();
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .parallel()
                .forEach(core -> {
                    for (int turn = next.getAndIncrement(); turn < figures.length; turn = next.getAndIncrement()) {
                        int i = order.get(turn);
                        figures[i] = figure.applyAsDouble(distinct.get(i));
                        progress.update(phase, done.addAndGet(work[i]), total);
                    }
                });
        return Arrays.stream(positionOf)
                .mapToDouble(position -> figures[position])
                .toArray();
    }
}
