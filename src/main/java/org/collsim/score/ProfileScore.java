package org.collsim.score;

import org.collsim.estimate.TimeModel;
import org.collsim.timings.TimedCell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.ProfiledCalls;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;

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
            Optional<CellScore> scored, Optional<TimedCell> near) {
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

    /** For a scope that has a profile. */
    public static ProfileScore of(Configuration configuration, Measurements measurements, Scope scope) {
        return of(configuration, measurements, scope, Score.DefaultCost.PICKED);
    }

    public static ProfileScore of(
            Configuration configuration, Measurements measurements, Scope scope, Score.DefaultCost defaultCost) {
        Score.requireRivals(measurements);
        TimeModel model = new TimeModel(configuration, measurements.cells());
return of(new Scorer(configuration, configuration.withoutRules(), model.defaultRows(), defaultCost), configuration, model, scope); }

    public static ProfileScore of(Scorer scorer, Configuration configuration, TimeModel model, Scope scope) {
        List<ScoredCalls> rows = new ArrayList<>();
        double other = scope.profile().orElseThrow().otherMicros();
        for (ProfiledCalls row : scope.profile().orElseThrow().rows()) {
            other += row.totalMicros().orElse(0);
        }
        for (ProfiledCalls row : scope.profiled()) {
            int parts = row.samples().size();
            other -= row.totalMicros().orElse(0);
            for (Call sample : row.samples()) {
                Optional<TimedCell> near = model.nearest(sample, placedLike(sample, configuration.layout()));
Optional<TimedCell> standIn = near.map(cell -> model.standIn(sample, cell));
Call call = sample.placed(standIn.map(TimedCell::layout).orElse(Layout.UNKNOWN));
Optional<CellScore> scored = standIn.map(cell -> scorer.score(cell, call));
double scale = near.filter(cell -> cell.bytes() >= TimeModel.BANDWIDTH_BYTES).map(cell -> (double) sample.osuBytes() / cell.bytes()).orElse(1.0);
                double calls = (double) row.calls() / parts;
                OptionalDouble micros = row.totalMicros().isPresent()
                        ? OptionalDouble.of(row.totalMicros().getAsDouble() / parts)
                        : scored.stream()
                                .mapToDouble(cell -> calls
                                        * cell.untunedMicros()
                                        * scale)
                                .findAny();
                rows.add(new ScoredCalls(
                        call, calls, scorer.before(call), scorer.after(call), scorer.fails(call), micros, scored, near));
            }
        }
        rows.sort(Comparator.comparingDouble(row -> -row.micros.orElse(0)));
        return new ProfileScore(List.copyOf(rows), Math.max(0, other));
    }

    /** Timings within a node say nothing of calls across nodes, nor the reverse. */
    private static BiPredicate<Integer, Integer> placedLike(Call call, Layout usual) {
        Layout layout = call.layout().or(usual);
        return (ranks, nodes) -> !layout.isKnown() || layout.spansNodes(call.commSize()) == (nodes > 1);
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
