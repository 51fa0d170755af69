package org.collsim.estimate;

import static java.util.Comparator.comparingDouble;
import static org.collsim.profile.Profile.ProfiledCalls.sumMicros;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.score.ProfileScore;
import org.collsim.score.ProfileScore.ScoredCalls;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;

/** Prices an application's calls by the timings nearest to them. */
public final class ProfileScorer {
    private ProfileScorer() {}

    /** For a scope that has a profile. */
    public static ProfileScore of(
            Configuration configuration, Measurements measurements, Scope scope, DefaultCost defaultCost) {
        Scorer.requireRivals(measurements);
        TimeModel model = new TimeModel(configuration, measurements.cells());
        return of(
                new Scorer(configuration, configuration.withoutRules(), model.defaultRows(), defaultCost),
                configuration,
                model,
                scope);
    }

    public static ProfileScore of(Scorer scorer, Configuration configuration, TimeModel model, Scope scope) {
        Profile profile = scope.profile().orElseThrow();
        List<ProfiledCalls> profiled = scope.profiled();
        List<ScoredCalls> rows = profiled.parallelStream()
                .flatMap(row ->
                        row.samples().stream().map(sample -> score(scorer, configuration.layout(), model, row, sample)))
                .sorted(comparingDouble(row -> -row.micros().orElse(0)))
                .toList();
        return new ProfileScore(
                rows, Math.max(0, profile.otherMicros() + sumMicros(profile.rows()) - sumMicros(profiled)));
    }

    private static ScoredCalls score(Scorer scorer, Layout usual, TimeModel model, ProfiledCalls row, Call sample) {
        int parts = row.samples().size();
        Optional<TimedCell> near = model.nearest(sample, placedLike(sample, usual));
        Optional<TimedCell> standIn = near.map(cell -> model.standIn(sample, cell));
        Call call = sample.placed(standIn.map(TimedCell::layout).orElse(Layout.UNKNOWN));
        Optional<CellScore> scored = standIn.map(cell -> scorer.score(cell, call));
        double scale = near.filter(cell -> cell.bytes() >= TimeModel.BANDWIDTH_BYTES)
                .map(cell -> (double) sample.osuBytes() / cell.bytes())
                .orElse(1.0);
        double calls = (double) row.calls() / parts;
        OptionalDouble micros = row.totalMicros().isPresent()
                ? OptionalDouble.of(row.totalMicros().getAsDouble() / parts)
                : scored.stream()
                        .mapToDouble(cell -> calls * cell.untunedMicros() * scale)
                        .findAny();
        return new ScoredCalls(
                call, calls, scorer.before(call), scorer.after(call), scorer.fails(call), micros, scored, near);
    }

    /** Timings within a node say nothing of calls across nodes, nor the reverse. */
    private static BiPredicate<Integer, Integer> placedLike(Call call, Layout usual) {
        Layout layout = call.layout().or(usual);
        return (ranks, nodes) -> !layout.isKnown() || layout.spansNodes(call.commSize()) == (nodes > 1);
    }
}
