package org.collsim.score;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.collsim.mpi.Call;
import org.collsim.score.Score.CellScore;
import org.collsim.timings.TimedCell;

/**
 * What an application's calls get with and without a file, and what time that would save. The saving is predicted: each
 * call's time in the profile is scaled by the benchmark's ratio at the nearest rank count and size.
 *
 * @param rows the most time first
 * @param otherMicros the application's time in collective calls that are out of scope, or that no rule changes
 */
public record ProfileScore(List<ScoredCalls> rows, double otherMicros) {

    /**
     * Calls of one size.
     *
     * @param micros what they take without the file, by the profile or else by the timings; empty if neither says
     * @param scored empty if nothing near them was timed
     * @param near the measured cell that is most like them
     */
    public record ScoredCalls(
            Call call,
            double calls,
            String before,
            String after,
            boolean fails,
            OptionalDouble micros,
            Optional<CellScore> scored,
            Optional<TimedCell> near) {
        /** Whether the timings tell what the file does to their time. */
        public boolean isTimed() {
            return scored.filter(cell -> cell.status() == CellScore.Status.TIMED && cell.untunedIsTimed())
                    .isPresent();
        }

        /** Negative for a loss; what was not timed is charged as in {@link CellScore}. */
        public double savedMicros() {
            return micros.orElse(0)
                    * scored.map(cell -> 1 - cell.micros() / cell.untunedMicros())
                            .orElse(0.0);
        }
    }

    /** The cells that stand for the calls, unweighted. */
    public Score score() {
        return new Score(rows.stream().flatMap(row -> row.scored.stream()).toList());
    }

    /** All collective time without the file, as far as it is known. */
    public double totalMicros() {
        return otherMicros
                + rows.stream().mapToDouble(row -> row.micros.orElse(0)).sum();
    }

    public double savedMicros() {
        return rows.stream().mapToDouble(ScoredCalls::savedMicros).sum();
    }

    public double savedShare() {
        return share(savedMicros());
    }

    /** The share of all collective time that the timings speak for. */
    public double timedShare() {
        return share(rows.stream()
                .filter(ScoredCalls::isTimed)
                .mapToDouble(row -> row.micros.orElse(0))
                .sum());
    }

    public boolean fails() {
        return rows.stream().anyMatch(ScoredCalls::fails);
    }

    public double share(double micros) {
        return micros == 0 ? 0 : micros / totalMicros();
    }
}
