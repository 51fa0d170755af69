package org.collsim.score;

import org.collsim.estimate.DefaultRows;
import org.collsim.estimate.TimingLookup;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.score.CellScore.Status;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** Asks the selector about each cell's call, and looks the answer up in the cell. */
public final class Scorer {
    private final Release release;
    private final TimingLookup tuned;
    private final TimingLookup untuned;
    private final DefaultRows defaultRows;
    private final Score.DefaultCost defaultCost;

    public Scorer(
            Configuration configuration,
            Configuration baseline,
            DefaultRows defaultRows,
            Score.DefaultCost defaultCost) {
        release = configuration.release();
        tuned = new TimingLookup(configuration);
        untuned = new TimingLookup(baseline);
        this.defaultRows = defaultRows;
        this.defaultCost = defaultCost;
    }

    public Score score(List<TimedCell> cells) {
        List<CellScore> scores = new ArrayList<>();
        for (TimedCell cell : cells) {
            if (cell.hasRivals()) {
                scores.add(score(cell, cell.call()));
            }
        }
        return new Score(scores);
    }

    public CellScore score(TimedCell cell, Call call) {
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

    private Optional<TimedChoice> timed(TimingLookup pricing, TimedCell cell, Call call) {
        Selection selection = pricing.select(call);
        boolean ruled = selection instanceof Selection.Tuned by && !(by.origin() instanceof Origin.Fixed);
        return defaultCost == Score.DefaultCost.ROWS && !ruled && defaultRows.ran(selection, call)
                ? TimingLookup.defaultRows(cell).or(() -> pricing.picked(cell, call))
                : defaultRows.timed(pricing, cell, call);
    }

    public String before(Call call) {
        return describe(untuned.select(call));
    }

    public String after(Call call) {
        return describe(tuned.select(call));
    }

    public boolean fails(Call call) {
        return tuned.fails(call);
    }

    private String describe(Selection selection) {
        return selection.atBest().describe(release);
    }
}
