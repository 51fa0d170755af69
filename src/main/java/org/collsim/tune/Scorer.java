package org.collsim.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.tune.CellScore.Status;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/** Asks the selector about each cell's call, and looks the answer up in the cell. */
final class Scorer {
    private final Release release;
    private final Pricing tuned;
    private final Pricing untuned;
    private final DefaultRows defaultRows;
    private final Score.DefaultCost defaultCost;

    Scorer(
            Configuration configuration,
            Configuration baseline,
            DefaultRows defaultRows,
            Score.DefaultCost defaultCost) {
        release = configuration.release();
        tuned = new Pricing(configuration);
        untuned = new Pricing(baseline);
        this.defaultRows = defaultRows;
        this.defaultCost = defaultCost;
    }

    Score score(List<TimedCell> cells) {
        List<CellScore> scores = new ArrayList<>();
        for (TimedCell cell : cells) {
            if (cell.hasRivals()) {
                scores.add(score(cell, cell.call()));
            }
        }
        return new Score(scores);
    }

    CellScore score(TimedCell cell, Call call) {
        boolean fails = fails(call);
        Optional<TimedChoice> timed = fails ? Optional.empty() : timed(tuned, cell, call);
        String selected = after(call);
        Status untimed = selected.equals(before(call)) ? Status.UNKNOWN : Status.UNTIMED;
        double micros = timed.map(cell::medianMicros).orElseGet(cell::slowestMicros);
        Optional<Double> without = timed(untuned, cell, call).map(cell::medianMicros);
        // Nothing is gained over a default whose cost is unknown.
        return new CellScore(
                cell,
                selected,
                fails ? Status.FAILS : timed.isPresent() ? Status.TIMED : untimed,
                micros,
                without.orElse(micros),
                without.isPresent());
    }

    private Optional<TimedChoice> timed(Pricing pricing, TimedCell cell, Call call) {
        Selection selection = pricing.select(call);
        boolean ruled = selection instanceof Selection.Tuned by && !(by.origin() instanceof Origin.Fixed);
        return defaultCost == Score.DefaultCost.ROWS && !ruled && defaultRows.ran(selection, call)
                ? Pricing.defaultRows(cell).or(() -> pricing.picked(cell, call))
                : defaultRows.timed(pricing, cell, call);
    }

    String before(Call call) {
        return describe(untuned.select(call));
    }

    String after(Call call) {
        return describe(tuned.select(call));
    }

    boolean fails(Call call) {
        return tuned.fails(call);
    }

    private String describe(Selection selection) {
        return selection.atBest().describe(release);
    }
}
