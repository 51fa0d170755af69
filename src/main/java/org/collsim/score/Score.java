package org.collsim.score;

import org.collsim.estimate.DefaultRows;
import org.collsim.estimate.TimeModel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;

/** What a rule file gains or loses on the cells in which at least two candidates were timed. */
public record Score(List<CellScore> cells) {

    /** Where the cost of a call that is left to Open MPI comes from. */
    public enum DefaultCost {
        /** The time of the algorithm that the release picks; the rows of algorithm 0 only where that is missing. */
        PICKED,
        /** The rows of algorithm 0, whichever release made them. */
        ROWS
    }

    public Score {
        cells = List.copyOf(cells);
    }

    public static Score of(Configuration configuration, Measurements measurements) {
        return of(configuration, measurements, DefaultCost.PICKED);
    }

    public static Score of(Configuration configuration, Measurements measurements, DefaultCost defaultCost) {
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
        SubCallGuard parts =
                new SubCallGuard(configuration, configuration.withoutRules(), new TimeModel(configuration, measurements.cells()));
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

    /** The geometric mean slow-down against the fastest candidate of each cell. */
    public double slowDown() {
        return geometricMean(CellScore::slowDown);
    }

    /** The same without the rule file. */
    public double untunedSlowDown() {
        return geometricMean(CellScore::untunedSlowDown);
    }

    /** How many times faster than without the rule file; below 1 it is a loss. */
    public double gain() {
        return untunedSlowDown() / slowDown();
    }

    /** Without the cells whose cost is only a penalty, as where han runs and was not timed. */
    public Score timedOnly() {
        return new Score(cells.stream()
                .filter(cell -> cell.status() == CellScore.Status.TIMED)
                .toList());
    }

    public long count(CellScore.Status status) {
        return cells.stream().filter(cell -> cell.status() == status).count();
    }

    /** The cells that lose any time: failing ones first, then the largest slow-downs. */
    public List<CellScore> worst(int limit) {
        return cells.stream()
                .filter(cell -> cell.status() != CellScore.Status.UNKNOWN)
                .filter(cell -> cell.slowDown() > 1 || cell.status() == CellScore.Status.FAILS)
                .sorted(Comparator.comparing((CellScore cell) -> cell.status() == CellScore.Status.FAILS)
                        .thenComparingDouble(CellScore::slowDown)
                        .reversed())
                .limit(limit)
                .toList();
    }

    public Map<Collective, Score> byCollective() {
        Map<Collective, List<CellScore>> grouped = new EnumMap<>(Collective.class);
        for (CellScore cell : cells) {
            grouped.computeIfAbsent(cell.cell().collective(), unused -> new ArrayList<>())
                    .add(cell);
        }
        Map<Collective, Score> scores = new EnumMap<>(Collective.class);
        grouped.forEach((collective, own) -> scores.put(collective, new Score(own)));
        return scores;
    }

    private double geometricMean(ToDoubleFunction<CellScore> ratio) {
        double sum = 0;
        for (CellScore cell : cells) {
            sum += cell.status() == CellScore.Status.UNKNOWN ? 0 : Math.log(ratio.applyAsDouble(cell));
        }
        return Math.exp(sum / Math.max(1, cells.size() - count(CellScore.Status.UNKNOWN)));
    }
}
