package org.collsim.tune.chart;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Candidate;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranker;
import org.collsim.sim.time.Ranking;
import org.collsim.tune.chart.SizeChart.Comparison;
import org.collsim.tune.chart.SizeChart.TimeCurve;
import org.collsim.tune.chart.SizeChart.TimePoint;
import org.collsim.tune.timings.Metric;

/** Adds predicted times to the sweeps of one collective, for as long as that stays quick. */
final class PredictedCurves {
    private static final long MAX_MESSAGES = 12_000_000;

    private final Machine machine;
    private final Configuration configuration;
    private final Set<Integer> skippedRanks = new LinkedHashSet<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private long messagesLeft = MAX_MESSAGES;

    PredictedCurves(Machine machine, Configuration configuration) {
        this.machine = machine;
        this.configuration = configuration;
    }

    /**
     * @param sizes those of the calls, as OSU counts them
     * @param layout overrides the machine's if it is known
     */
    void addTo(SizeChart sweep, List<Call> calls, List<Long> sizes, Layout layout, Metric metric) {
        Ranker ranker = new Ranker(machine, configuration.withLayout(layout.or(configuration.layout())));
        if (layout.isKnown() && layout.ranksPerNode() != machine.ranksPerNode()) {
            remarks.add("The ranks per node are those of the timings.");
        }
        List<Choice> choices = ranker.choices(calls.get(0).collective());
        try {
            if (choices.isEmpty() || !canAfford(ranker, calls, choices)) {
                return;
            }
            List<Ranking> rankings = ranker.rank(calls, true, choices, fraction -> {});
            Map<Choice, TimeCurve> curves = new LinkedHashMap<>();
            for (Choice choice : choices) {
                curves.put(
                        choice, new TimeCurve(name(choice), choice.algorithm().id(), true, new ArrayList<>()));
            }
            for (int i = 0; i < rankings.size(); i++) {
                sweep.verdicts().add(enter(rankings.get(i), sizes.get(i), metric, curves));
            }
            curves.values().stream().filter(curve -> !curve.points().isEmpty()).forEach(sweep.curves()::add);
        } catch (InputException e) {
            remarks.add("Not predicted: " + e.getMessage() + ".");
        }
    }

    String note() {
        List<String> sentences = new ArrayList<>(List.of("Predicted times are simulated on the machine \""
                + Words.printable(machine.name()) + "\" (" + Words.printable(machine.source()) + ")."));
        if (!skippedRanks.isEmpty()) {
            sentences.add("Some on " + Words.list(skippedRanks, "and")
                    + " ranks would take too long for a report; collsim simulate predicts them.");
        }
        sentences.addAll(remarks);
        return String.join(" ", sentences);
    }

    private boolean canAfford(Ranker ranker, List<Call> calls, List<Choice> choices) {
        double messages = 0;
        for (Call call : calls) {
            for (Choice choice : choices) {
                messages += (double) ranker.simulator().estimatedMessages(call, choice);
            }
        }
        if (messages > messagesLeft) {
            skippedRanks.add(calls.get(0).commSize());
            return false;
        }
        messagesLeft -= (long) messages;
        return true;
    }

    private Comparison enter(Ranking ranking, long bytes, Metric metric, Map<Choice, TimeCurve> curves) {
        double least = Double.POSITIVE_INFINITY;
        String fastest = "";
        for (Candidate candidate : ranking.candidates()) {
            double micros = micros(candidate, metric);
            TimeCurve curve = candidate.choice().map(curves::get).orElse(null);
            if (micros > 0 && curve != null) {
                curve.points().add(new TimePoint(bytes, micros));
            }
            if (micros > 0 && micros < least) {
                least = micros;
                fastest = name(candidate.choice());
            }
        }
        Candidate selected = ranking.subject();
        if (ranking.otherComponent().isPresent()) {
            return new Comparison(bytes, true, "another component", false, 0, 0, fastest);
        }
        double micros = micros(selected, metric);
        return new Comparison(bytes, true, name(selected.choice()), selected.fails(), micros, micros / least, fastest);
    }

    /** 0 unless it works. */
    private static double micros(Candidate candidate, Metric metric) {
        if (!candidate.works()) {
            return 0;
        }
        Prediction prediction = candidate.prediction().orElseThrow();
        return (metric == Metric.MEAN ? prediction.meanNanos() : prediction.finishNanos()) / 1000.0;
    }

    private String name(Optional<Choice> choice) {
        return choice.map(this::name).orElse("no algorithm of tuned");
    }

    private String name(Choice choice) {
        return choice.describe(configuration.release());
    }
}
