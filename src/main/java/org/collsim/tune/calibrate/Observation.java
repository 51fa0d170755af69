package org.collsim.tune.calibrate;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.release.HanTrait;
import org.collsim.tune.timings.TimedCell;
import org.jspecify.annotations.Nullable;

/** The measured median of one algorithm in one cell. */
public record Observation(TimedCell cell, Model.Run run, double micros) {

    /**
     * Those of named algorithms, cell by cell. What ran as the default is not certain, so its rows count, as the
     * algorithm that the release picks, only where nothing else was timed.
     */
    public static List<Observation> of(List<TimedCell> cells, Model model) {
        List<Observation> observations = new ArrayList<>();
        for (TimedCell cell : cells) {
            Call call = cell.call();
            cell.times().forEach((candidate, times) -> {
                Choice choice = candidate.choice();
                if (choice == null && !cell.hasRivals()) {
                    choice = picked(model, cell, call);
                }
                if (choice != null) {
                    observations.add(new Observation(cell, model.run(cell, choice), times.medianMicros()));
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
            List<T> own = byCell.computeIfAbsent(observation.apply(item).cell(), unused -> new ArrayList<>());
            if (own.isEmpty()) {
                cells.add(own);
            }
            own.add(item);
        }
        return cells;
    }

    private static @Nullable Choice picked(Model model, TimedCell cell, Call call) {
        boolean mayBeHan = model.selector().release().has(HanTrait.OUTRANKS_TUNED)
                && model.spansNodes(cell)
                && cell.layout().ranksPerNode() != 1;
        return !mayBeHan ? model.selector().select(call).tunedChoice().orElse(null) : null;
    }
}
