package org.collsim.report.time;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.collsim.catalogue.Choice;
import org.collsim.check.compare.Converter;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.io.text.Json;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.Draft;
import org.collsim.rules.RuleText;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.MessageSize;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;

/**
 * A rule that gives a call a faster algorithm of tuned's, for its number of ranks and only the sizes at which that is predicted to win.
 *
 * @param bytes as OSU counts them
 * @param hanRules han's file, if han has the call and must pass those sizes to tuned
 * @param objection a legal call that the rule would break
 */
record RuleAdvice(
        Choice choice, Interval bytes, String rules, Optional<String> hanRules, Optional<Breakage> objection) {
    /** A smaller lead is within the error of a prediction. */
    private static final double LEAST_LEAD = 1.05;

    /** Other sizes are simulated until they have cost this many messages. */
    private static final long MOST_MESSAGES = 1_000_000;

    private static final long MOST_BYTES = 1 << 28;

    /** The candidates that beat the selected one, the fastest first, up to the first that is safe. */
    static List<RuleAdvice> of(Simulation simulation, Ranking ranking) {
        List<RuleAdvice> advice = new ArrayList<>();
        Candidate subject = ranking.subject();
        for (Candidate candidate :
                subject.selected() && !simulation.isSweep() ? ranking.candidates() : List.<Candidate>of()) {
            if (candidate.choice().isPresent()
                    && !candidate.fallsBack()
                    && candidate.works()
                    && !candidate.selected()
                    && advice.stream().allMatch(each -> each.objection.isPresent())
                    && ranking.slowdown(subject).orElse(Double.MAX_VALUE)
                            > LEAST_LEAD * ranking.slowdown(candidate).orElseThrow()) {
                of(simulation, ranking.call(), candidate.choice().get()).ifPresent(advice::add);
            }
        }
        return advice;
    }

    private static Optional<RuleAdvice> of(Simulation simulation, Call call, Choice choice) {
        Configuration before = simulation.configuration();
        Release release = before.release();
        Collective collective = call.collective();
        int ranks = call.commSize();
        MessageSize lookup = MessageSize.forRules(release, collective);
        Simulator simulator = new Simulator(simulation.machine(), Selector.of(before));
        Call least = reach(simulator, call, choice, 0.5);
        Call most = reach(simulator, call, choice, 2);
        List<Draft.Step> steps = new ArrayList<>(List.of(new Draft.Step(0, collective == BARRIER ? choice : null, "")));
        if (collective != BARRIER) {
            if (lookup.bytes(least, 0) == 0 || (lookup.measure() != BLOCK_BYTES && lookup.measure() != TOTAL_BYTES)) {
                return Optional.empty();
            }
            steps.addAll(List.of(
                    new Draft.Step(lookup.bytes(least, 0), choice, ""),
                    new Draft.Step(Math.max(lookup.bytes(least, 0), lookup.bytes(most, 0)) + 1, null, "")));
        }
        List<Draft.Step> none = List.of(new Draft.Step(0, null, ""));
        String rules = new Draft(
                        List.of(),
                        Map.of(
                                collective,
                                List.of(
                                        new Draft.Band(1, none),
                                        new Draft.Band(ranks, steps),
                                        new Draft.Band(ranks + 1, none))))
                .write(release, Converter.to(release).format());
        Optional<String> han = Json.when(
                simulator.selector().select(call).isBy(Component.HAN),
                "1 %s 1 2 3\n1 1 0 han\n%s %s\n%s 1 0 han\n"
                        .formatted(
                                CollectiveIds.of(release, collective),
                                ranks,
                                collective == BARRIER
                                        ? "1 0 tuned"
                                        : "3 0 han " + least.blockBytes() + " tuned " + (most.blockBytes() + 1)
                                                + " han",
                                ranks + 1));
        Configuration ruled = before.withRules(RuleText.of("the rule", rules));
        Configuration after = han.map(text -> ruled.withHanRules(RuleText.of("han's rule", text)))
                .orElse(ruled);
        return Optional.of(after)
                .filter(each -> Selector.of(each).select(call).tunedChoice().equals(Optional.of(choice)))
                .map(each -> new RuleAdvice(
                        choice,
                        new Interval(least.osuBytes(), most.osuBytes()),
                        rules,
                        han,
                        simulation.objection(call, each)));
    }

    /** The last call, going by that factor in size, up to which the choice stays ahead of what is selected. */
    private static Call reach(Simulator simulator, Call call, Choice choice, double factor) {
        Call last = call;
        for (long messages = 0; call.hasEvenBlocks() && call.collective() != BARRIER; ) {
            long count = (long) (last.count() * factor);
            Call next = Call.of(
                            call.collective(),
                            call.commSize(),
                            (int) Math.min(count, MOST_BYTES),
                            Math.max(1, call.typeBytes()))
                    .withLayout(call.layout());
            messages += simulator.estimatedMessages(next, choice)
                    + simulator.execution(next).estimatedMessages();
            if (count == 0 || next.blockBytes() >= MOST_BYTES || messages > MOST_MESSAGES) {
                break;
            }
            Prediction own = simulator.predict(next, choice);
            if (own.outcome() != OK
                    || LEAST_LEAD * own.finishNanos() > simulator.predict(next).finishNanos()) {
                break;
            }
            last = next;
        }
        return last;
    }

    /** The parameters that go with it, with the names under which a report shows the files. */
    Map<String, String> parameters() {
        Map<String, String> parameters =
                new TreeMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1", TunedParameters.RULES_FILENAME, "FILE"));
        parameters.putAll(
                hanRules.isEmpty()
                        ? Map.of()
                        : Map.of(HanParameters.USE_FILE, "1", HanParameters.RULES_FILENAME, "HAN_FILE"));
        return parameters;
    }
}
