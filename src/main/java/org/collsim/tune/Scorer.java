package org.collsim.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Choice;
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

    private CellScore score(TimedCell cell, Call call) {
        Selection selection = tuned.select(call);
        boolean fails = tuned.fails(call);
        Optional<TimedChoice> timed = fails ? Optional.empty() : timed(cell, call, selection);
        Selection before = untuned.select(call);
        Status untimed = describe(selection).equals(describe(before)) ? Status.UNKNOWN : Status.UNTIMED;
        double micros = timed.map(cell::medianMicros).orElseGet(cell::slowestMicros);
        // Nothing is gained over a default whose cost is unknown.
        return new CellScore(
                cell,
                describe(selection),
                fails ? Status.FAILS : timed.isPresent() ? Status.TIMED : untimed,
                micros,
                timed(cell, call, before).map(cell::medianMicros).orElse(micros));
    }

    private Optional<TimedChoice> timed(TimedCell cell, Call call, Selection selection) {
        Optional<Choice> choice = Pricing.choice(selection);
        Optional<TimedChoice> own = choice.flatMap(picked -> tuned.timedAs(cell, call, picked));
        boolean ruled = selection instanceof Selection.Tuned by && !(by.origin() instanceof Origin.Fixed);
        if (defaultCost == Score.DefaultCost.ROWS && !ruled && isUntouched(cell, call, selection)) {
            return Pricing.defaultRows(cell).or(() -> own);
        }
        return own.isEmpty() && isUntouched(cell, call, selection) ? defaultRows.trusted(cell) : own;
    }

    /** Whether the call goes where it went in the runs of the default. */
    private boolean isUntouched(TimedCell cell, Call call, Selection selection) {
        return describe(selection).equals(describe(defaultRows.untouched().select(call)));
    }

    private String describe(Selection selection) {
        return selection.atBest().describe(release);
    }
}
