package org.collsim.report.time;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Forcing;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Candidate;
import org.collsim.sim.time.Ranking;

/** What {@code simulate} reports: one call's ranking, or those of a sweep. */
public record Simulation(Configuration configuration, Machine machine, List<Ranking> rankings, boolean isSweep) {
    Release release() {
        return configuration.release();
    }

    /** Whether the selected or given algorithm fails in any of the calls. */
    public boolean fails() {
        for (Ranking ranking : rankings) {
            if (ranking.subject().fails()) {
                return true;
            }
        }
        return false;
    }

    /** The enumerator name, or {@code none}. */
    String name(Optional<Choice> choice) {
        return choice.isEmpty() ? "none" : choice.get().algorithm().nameIn(release());
    }

    /** The name with its arguments, or {@code none}. */
    String describe(Optional<Choice> choice) {
        return choice.isEmpty() ? "none" : choice.get().describe(release());
    }

    /** The parameters that give a call its best candidate, if that is not what it gets. */
    Optional<Map<String, String>> remedy(Ranking ranking) {
        return ranking.best()
                .filter(best -> !best.selected() && ranking.subject().selected())
                .flatMap(best -> best.selection().routine())
                .flatMap(wanted -> Forcing.of(configuration, ranking.call(), wanted));
    }

    /** Whether those parameters would give a wrong result to the same call with a non-commutative operation. */
    boolean breaksOtherOperations(Ranking ranking, Map<String, String> parameters) {
        Call other = ranking.call().withCommutative(false);
        return other.collective().isReduction()
                && Prognosis.of(Selector.of(configuration.with(parameters)), other)
                        .trouble()
                        .isPresent();
    }

    /** The parameters that take a call from han and leave the choice to tuned. */
    Optional<Map<String, String>> toTuned(Ranking ranking) {
        return ranking.subject().selected()
                        && ranking.subject().selection().component().equals("han")
                ? Forcing.toTuned(configuration, ranking.call())
                : Optional.empty();
    }

    /** Also for a candidate of another component. */
    String name(Candidate candidate) {
        return candidate.selection().displacesTuned()
                        || (candidate.selection().otherComponent().isPresent()
                                && candidate.selection().decidedBy().isPresent())
                ? candidate.selection().describe(release())
                : name(candidate.choice());
    }

    String describe(Candidate candidate) {
        return candidate.choice().isEmpty() ? name(candidate) : describe(candidate.choice());
    }

    static Optional<BigDecimal> slowdown(Ranking ranking, Candidate candidate, int decimals) {
        return ranking.slowdown(candidate).stream()
                .mapToObj(ratio -> BigDecimal.valueOf(ratio).setScale(decimals, RoundingMode.HALF_UP))
                .findAny();
    }
}
