package org.collsim.report.chart;

import static java.util.Comparator.comparingDouble;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.profile.Profile.ProfiledCalls.sumMicros;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.check.map.Scope;
import org.collsim.estimate.ProfileScorer;
import org.collsim.mpi.Call;
import org.collsim.profile.Profile;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.engine.TransportLimits;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;

/**
 * The time that an application's calls take, and what the rule files would save of it.
 *
 * @param totalMicros in all its collective calls, without the files
 * @param basis what the savings are predicted from; empty if there is nothing
 */
public record ProgramTimes(List<TimedCalls> rows, double totalMicros, String basis) {
    private static final int MOST_SIMULATED = 2000;

    /**
     * @param call on the layout for which it was timed
     * @param micros of all these calls; 0 if that is not known
     * @param savedMicros negative for a loss
     * @param timed whether that rests on times, with and without the files
     */
    public record TimedCalls(Call call, double calls, double micros, double savedMicros, boolean timed) {}

    /** From the timings, as the score command has it, or else from the machine. The scope has a profile. */
    public static ProgramTimes of(Configuration subject, Scope scope, Measurements timings, Optional<Machine> machine) {
        if (timings.cells().stream().anyMatch(TimedCell::hasRivals)) {
            ProfileScore score = ProfileScorer.of(subject, timings, scope, DefaultCost.PICKED);
            List<TimedCalls> rows = score.rows().stream()
                    .map(row -> new TimedCalls(
                            row.call(), row.calls(), row.micros().orElse(0), row.savedMicros(), row.isTimed()))
                    .toList();
            return new ProgramTimes(rows, score.totalMicros(), "the timings");
        }
        List<TimedCalls> rows = new ArrayList<>();
        for (ProfiledCalls row : scope.profiled()) {
            double parts = row.samples().size();
            row.samples()
                    .forEach(call -> rows.add(new TimedCalls(
                            call, row.calls() / parts, row.totalMicros().orElse(0) / parts, 0, false)));
        }
        Profile profile = scope.profile().orElseThrow();
        double elsewhere = profile.otherMicros() + sumMicros(profile.rows()) - micros(rows);
        machine.ifPresent(model -> simulate(rows, subject, TransportLimits.apply(subject.parameters(), model)));
        return new ProgramTimes(rows, elsewhere + micros(rows), machine.isPresent() ? "simulation" : "");
    }

    public double savedShare() {
        return rows.stream().mapToDouble(TimedCalls::savedMicros).sum() / totalMicros;
    }

    /** The share of all collective time whose change is known. */
    public double timedShare() {
        return totalMicros == 0
                ? 0
                : micros(rows.stream().filter(TimedCalls::timed).toList()) / totalMicros;
    }

    private static double micros(List<TimedCalls> rows) {
        return rows.stream().mapToDouble(TimedCalls::micros).sum();
    }

    /** The weightiest calls first, for as long as that stays quick. */
    private static void simulate(List<TimedCalls> rows, Configuration subject, Machine machine) {
        Simulator with = new Simulator(machine, Selector.of(subject));
        Simulator without = new Simulator(machine, Selector.of(subject.withoutRules()));
        rows.sort(comparingDouble(TimedCalls::micros)
                .thenComparingDouble(TimedCalls::calls)
                .reversed());
        long messagesLeft = PredictedCurves.MAX_MESSAGES;
        for (int i = 0; i < Math.min(rows.size(), MOST_SIMULATED); i++) {
            TimedCalls row = rows.get(i);
            Call call = with.placed(row.call);
            long messages = call.commSize() > Simulator.MAX_RANKS
                    ? Long.MAX_VALUE
                    : with.execution(call).estimatedMessages()
                            + without.execution(call).estimatedMessages();
            if (messages <= messagesLeft) {
                messagesLeft -= messages;
                rows.set(i, scaled(row, call, without.predict(call), with.predict(call)));
            }
        }
    }

    private static TimedCalls scaled(TimedCalls row, Call call, Prediction before, Prediction after) {
        if (before.outcome() != OK || after.outcome() != OK) {
            return row;
        }
        double micros = row.micros > 0 ? row.micros : row.calls * before.meanNanos() / 1000;
        double ratio = (double) Math.max(1, after.meanNanos()) / Math.max(1, before.meanNanos());
        return new TimedCalls(call, row.calls, micros, micros * (1 - ratio), true);
    }
}
