package org.collsim.score;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.stream.IntStream;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.CellScore.Status;
import org.collsim.timings.TimedCell;

/** Two configurations on the same timings, cell by cell, since a better mean can hide cells that got slower. */
public record ScoreChange(List<CellChange> cells) {
    /** The share by which a cell may get slower, unless the user says otherwise. */
    public static final double TOLERANCE = 0.1;

    /** One cell under both. */
    public record CellChange(CellScore before, CellScore after) {
        public TimedCell cell() {
            return after.cell();
        }

        public boolean isChanged() {
            return !before.selected().equals(after.selected()) || breaks() || ratio() != 1;
        }

        /** Whether the call fails, and did not. */
        public boolean breaks() {
            return after.status() == Status.FAILS && before.status() != Status.FAILS;
        }

        /** The time afterwards over that before. */
        public double ratio() {
            return after.micros() / before.micros();
        }
    }

    /** For two scores of the same cells. */
    public static ScoreChange between(Score before, Score after) {
        return new ScoreChange(IntStream.range(0, after.cells().size())
                .mapToObj(
                        i -> new CellChange(before.cells().get(i), after.cells().get(i)))
                .toList());
    }

    /** The cells that break or lose more than that share, the worst first. */
    public List<CellChange> slower(double tolerance) {
        return cells.stream()
                .filter(each -> each.breaks() || each.after.micros() > (1 + tolerance) * each.before.micros())
                .sorted(comparing(CellChange::breaks)
                        .thenComparingDouble(CellChange::ratio)
                        .reversed())
                .toList();
    }

    public Score before() {
        return new Score(cells.stream().map(CellChange::before).toList());
    }
}
