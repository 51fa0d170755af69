package org.collsim.calibrate;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.collsim.calibrate.Predictor.Run;
import org.collsim.mpi.Call;
import org.collsim.select.Selection;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** The measured median of one algorithm in one cell. */
public record Observation(TimedCell cell, Run run, double micros) {

    /**
     * Those of named algorithms, cell by cell. What ran as the default is not certain, so its rows count, as the
     * algorithm that the release picks, only where that is han's or nothing else was timed.
     */
    public static List<Observation> of(List<TimedCell> cells, Predictor model) {
        List<Observation> observations = new ArrayList<>();
        for (TimedCell cell : cells) {
            Call call = cell.call(model.layout());
            cell.times().forEach((candidate, times) -> {
                TimedChoice ran = candidate.isDefault() ? picked(model, cell, call) : candidate;
                if (!ran.isDefault() && ran.vendor() == null) {
                    observations.add(new Observation(cell, new Run(call, ran, cell.metric()), times.medianMicros()));
                }
            });
        }
        return observations;
    }

    /** Groups what belongs to observations by their cells, in order. */
    static <T> List<List<T>> byCell(List<T> items, Function<T, Observation> observation) {
        IdentityHashMap<TimedCell, List<T>> byCell = new IdentityHashMap<>();
        List<List<T>> cells = new ArrayList<>();
        for (T item : items) {
            List<T> own = byCell.computeIfAbsent(observation.apply(item).cell(), _ -> new ArrayList<>());
            if (own.isEmpty()) {
                cells.add(own);
            }
            own.add(item);
        }
        return cells;
    }

    private static TimedChoice picked(Predictor model, TimedCell cell, Call call) {
        Selection selection = model.withHan().select(call);
        return selection
                .hanChoice()
                .map(TimedChoice::of)
                .orElseGet(() -> new TimedChoice(
                        cell.hasRivals() ? null : selection.tunedChoice().orElse(null)));
    }
}
