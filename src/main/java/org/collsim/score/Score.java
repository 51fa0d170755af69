package org.collsim.score;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.collsim.mpi.Collective;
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
                .sorted(comparing((CellScore cell) -> cell.status() == CellScore.Status.FAILS)
                        .thenComparingDouble(CellScore::slowDown)
                        .reversed())
                .limit(limit)
                .toList();
    }

    public Map<Collective, Score> byCollective() {
        Map<Collective, List<CellScore>> grouped = new EnumMap<>(Collective.class);
        for (CellScore cell : cells) {
            grouped.computeIfAbsent(cell.cell().collective(), _ -> new ArrayList<>())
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

    /**
     * What a configuration costs in one cell.
     *
     * @param selected the algorithm or component that gets the call
     * @param micros the median of what is selected; the cell's slowest if that was not timed, or fails
     * @param untunedMicros the same without the rule file; equal to {@code micros} if that was not timed
     */
    public record CellScore(
            TimedCell cell,
            String selected,
            Status status,
            double micros,
            double untunedMicros,
            boolean untunedIsTimed) {

        /** Whether {@code micros} is a measurement. */
        public enum Status {
            TIMED,
            UNTIMED,
            FAILS,
            /** Not timed, and the same without the file, as where han runs. No mean counts such a cell. */
            UNKNOWN
        }

        /** The time over that of the fastest candidate. */
        public double slowDown() {
            return micros / cell.fastestMicros();
        }

        public double untunedSlowDown() {
            return untunedMicros / cell.fastestMicros();
        }
    }
}
