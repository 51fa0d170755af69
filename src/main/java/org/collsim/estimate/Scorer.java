package org.collsim.estimate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.CellScore.Status;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** Asks the selector about each cell's call, and looks the answer up in the cell. */
public final class Scorer {
    private final Release release;
    private final TimingLookup tuned;
    private final TimingLookup untuned;
    private final DefaultRows defaultRows;
    private final DefaultCost defaultCost;

    public Scorer(
            Configuration configuration, Configuration baseline, DefaultRows defaultRows, DefaultCost defaultCost) {
        release = configuration.release();
        tuned = new TimingLookup(configuration);
        untuned = new TimingLookup(baseline);
        this.defaultRows = defaultRows;
        this.defaultCost = defaultCost;
    }

    public Score score(List<TimedCell> cells) {
        return new Score(cells.stream()
                .filter(TimedCell::hasRivals)
                .map(cell -> score(cell, cell.call()))
                .toList());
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

    private Optional<TimedChoice> timed(TimingLookup lookup, TimedCell cell, Call call) {
        Selection selection = lookup.select(call);
        boolean ruled = selection instanceof Selection.Tuned by && !(by.origin() instanceof Origin.Fixed);
        return defaultCost == DefaultCost.ROWS && !ruled && defaultRows.ran(selection, call)
                ? TimingLookup.defaultRows(cell).or(() -> lookup.picked(cell, call))
                : defaultRows.timed(lookup, cell, call);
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

    public static Score score(Configuration configuration, Measurements measurements) {
        return score(configuration, measurements, DefaultCost.PICKED);
    }

    public static Score score(Configuration configuration, Measurements measurements, DefaultCost defaultCost) {
        requireRivals(measurements);
        DefaultRows defaultRows = DefaultRows.judge(configuration, measurements.cells());
        return new Scorer(configuration, configuration.withoutRules(), defaultRows, defaultCost)
                .score(measurements.cells());
    }

    /** What a reader of the score must know about the timings that it rests on. */
    public static List<String> doubts(Configuration configuration, Measurements measurements, DefaultCost defaultCost) {
        List<String> doubts = new ArrayList<>();
        DefaultRows.judge(configuration, measurements.cells())
                .doubt()
                .filter(why -> defaultCost == DefaultCost.PICKED)
                .ifPresent(
                        why -> doubts.add(
                                why
                                        + ", so they do not stand in for what was not timed; --default-cost rows takes them as they are"));
        SubCallGuard parts = new SubCallGuard(
                configuration, configuration.withoutRules(), new TimeModel(configuration, measurements.cells()));
        long atRisk = measurements.cells().stream()
                .filter(cell -> !parts.atRisk(cell).isEmpty())
                .count();
        if (atRisk > 0) {
            doubts.add(
                    "in " + Words.count(atRisk, "cell")
                            + " han may be slower than it was timed: the rules change its sub-calls, and no timing shows that they gain there");
        }
        return doubts;
    }

    /** The timings of a scope's collectives. */
    public static Measurements within(Scope scope, Measurements all) {
        List<TimedCell> cells = all.cells().stream()
                .filter(cell -> scope.collectives().contains(cell.collective()))
                .toList();
        if (cells.isEmpty() && !all.cells().isEmpty()) {
            throw new InputException("there are no timings of " + Words.list(scope.collectives(), "or"));
        }
        return new Measurements(cells, all.pingPongs(), all.rows(), all.notes());
    }

    public static void requireRivals(Measurements measurements) {
        if (measurements.cells().stream().noneMatch(TimedCell::hasRivals)) {
            throw new InputException("there is nothing to compare: no call was timed with two algorithms in the same"
                    + " job and layout; 'collsim plan' writes a campaign that does");
        }
    }
}
