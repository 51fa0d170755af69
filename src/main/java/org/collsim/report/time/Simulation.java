package org.collsim.report.time;

import static java.util.Comparator.comparingDouble;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.check.safety.Forcing;
import org.collsim.check.safety.Safety;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.report.Figures;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.Verdicts;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;

/** What {@code simulate} reports: one call's ranking, or those of a sweep. */
public record Simulation(
        Configuration configuration, Machine machine, List<Ranking> rankings, boolean isSweep, Set<Assumption> assumed)
        implements Report {
    @Override
    public void details(TextPage out) {
        new SimulationText(this, out).write();
    }

    @Override
    public Record view() {
        return new SimulationData(this).view();
    }

    Release release() {
        return configuration.release();
    }

    /** Whether the selected or given algorithm fails in any of the calls. */
    public boolean fails() {
        return rankings.stream().map(Ranking::subject).anyMatch(Candidate::fails);
    }

    /** The enumerator name, or {@code none}. */
    String name(Optional<Choice> choice) {
        return choice.map(own -> own.nameIn(release())).orElse("none");
    }

    /** The name with its arguments, or {@code none}. */
    String describe(Optional<Choice> choice) {
        return choice.isEmpty() ? "none" : choice.get().describe(release());
    }

    Optional<Breakage> objection(Call call, Configuration after) {
        Safety safety = new Safety(configuration, assumed, call.buffers());

        return safety.broken(
                        Selector.of(after),
                        Call.of(call.collective(), call.commSize(), call.count(), Math.max(0, call.typeBytes()))
                                .withLayout(call.layout()))
                .or(() -> safety.broken(after, List.of(call.collective())).stream()
                        .findFirst())
                .or(() -> safety.broken(after, Collective.ALL).stream().findFirst());
    }

    /** The parameters that take a call from han and leave the choice to tuned. */
    Optional<Map<String, String>> toTuned(Ranking ranking) {
        return ranking.subject().selected() && ranking.subject().selection().isBy(Component.HAN)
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
                .mapToObj(ratio -> Figures.rounded(ratio, decimals))
                .findAny();
    }

    @Override
    public String verdict() {
        Optional<Ranking> failing =
                rankings.stream().filter(ranking -> ranking.subject().fails()).findFirst();
        Ranking worst = Collections.max(
                rankings,
                comparingDouble(ranking -> ranking.slowdown(ranking.subject()).orElse(0)));
        Candidate subject = worst.subject();
        if (failing.isPresent()) {
            return "This call fails: "
                    + Verdicts.failure(
                            failing.get().call(),
                            Set.of(failing.get()
                                    .subject()
                                    .prediction()
                                    .orElseThrow()
                                    .outcome()))
                    + ".";
        }
        if (!subject.works()) {
            return "Cannot predict the time: the call is "
                    + (subject.prediction().isEmpty() ? "too large to simulate." : "not modelled.");
        }
        BigDecimal ratio = slowdown(worst, subject, 2).orElseThrow();
        boolean loses = ratio.doubleValue() > 1;
        Candidate best = worst.best().orElse(subject);
        return isSweep
                ? loses
                        ? "The selected algorithm is predicted to take up to " + ratio
                                + " times as long as the fastest, on "
                                + worst.call().commSize() + " ranks and "
                                + Sizes.format(worst.call().osuBytes()) + "."
                        : "These are the predicted times of " + Words.count(rankings.size(), "call")
                                + ", for which no other algorithm was found faster."
                : "This " + worst.call().name() + " is predicted to take "
                        + Figures.rounded(subject.times().orElseThrow().finishNanos() / 1e3, 2) + " us"
                        + (loses
                                ? ", " + ratio + " times as long as with "
                                        + (name(best).equals(name(subject)) ? describe(best) : name(best)) + "."
                                : worst.candidates().size() > 1 ? ", and no other algorithm is faster." : ".");
    }
}
