package org.collsim.report.chart;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.check.map.Source;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.report.chart.SizeChart.Comparison;
import org.collsim.report.chart.SizeChart.TimeCurve;
import org.collsim.report.chart.SizeChart.TimePoint;
import org.collsim.select.Configuration;
import org.collsim.sim.engine.Ranker;
import org.collsim.sim.engine.TransportLimits;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedChoice;

/** Adds predicted times to the sweeps of one collective, for as long as that stays quick. */
final class PredictedCurves {
    static final long MAX_MESSAGES = 12_000_000;

    private final Release release;
    private final Layout usualLayout;
    private final Ranker ranker;
    private final Optional<Ranker> withoutFiles;
    private final Set<Integer> skippedRanks = new LinkedHashSet<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private long messagesLeft = MAX_MESSAGES;

    PredictedCurves(Machine given, Configuration configuration, boolean hasFile) {
        Machine machine = TransportLimits.apply(configuration.parameters(), given);
        release = configuration.release();
        usualLayout = configuration.layout().or(machine.layout());
        ranker = new Ranker(machine, configuration);
        withoutFiles = hasFile ? Optional.of(new Ranker(machine, configuration.withoutRules())) : Optional.empty();
    }

    /** Of the calls that state none. */
    Layout usualLayout() {
        return usualLayout;
    }

    /** @param sizes those of the calls, as OSU counts them */
    void addTo(SizeChart sweep, List<Call> calls, List<Long> sizes, Metric metric) {
        List<Choice> choices = ranker.choices(calls.getFirst().collective());
        try {
            if (choices.isEmpty() || !canAfford(calls, choices)) {
                return;
            }
            List<Ranking> rankings = ranker.rank(calls, true, choices, ProgressListener.SILENT);
            Optional<List<Ranking>> untuned =
                    withoutFiles.map(other -> other.rank(calls, true, List.of(), ProgressListener.SILENT));
            Map<String, TimeCurve> curves = new LinkedHashMap<>();
            for (Choice choice : choices) {
                String name = Names.algorithm(choice.describe(release));
                curves.put(name, new TimeCurve(name, choice, true, new ArrayList<>()));
            }
            for (int i = 0; i < rankings.size(); i++) {
                double untunedMicros =
                        untuned.isEmpty() ? 0 : micros(untuned.get().get(i).subject(), metric);
                sweep.verdicts().add(enter(rankings.get(i), sizes.get(i), metric, untunedMicros, curves));
            }
            curves.values().stream().filter(curve -> !curve.points().isEmpty()).forEach(sweep.curves()::add);
            Layout layout = calls.getFirst().layout().or(usualLayout);
            remarks.add("Predicted with " + Words.printable(layout.toString()) + ".");
        } catch (InputException e) {
            remarks.add("Not predicted: " + e.getMessage() + ".");
        }
    }

    String note() {
        List<String> sentences = new ArrayList<>(remarks);
        if (!skippedRanks.isEmpty()) {
            sentences.add("Some on " + Words.list(skippedRanks, "and")
                    + " ranks would take too long for a report; collsim simulate predicts them.");
        }
        return String.join(" ", sentences);
    }

    private boolean canAfford(List<Call> calls, List<Choice> choices) {
        double messages = 0;
        for (Call call : calls) {
            for (Choice choice : choices) {
                messages += (double) ranker.simulator().estimatedMessages(call, choice);
            }
        }
        if (messages > messagesLeft) {
            skippedRanks.add(calls.getFirst().commSize());
            return false;
        }
        messagesLeft -= (long) messages;
        return true;
    }

    private Comparison enter(
            Ranking ranking, long bytes, Metric metric, double untunedMicros, Map<String, TimeCurve> curves) {
        double least = Double.POSITIVE_INFINITY;
        String fastest = "";
        for (Candidate candidate : ranking.candidates()) {
            double micros = micros(candidate, metric);
            if (micros == 0) {
                continue;
            }
            String name = name(candidate);
            candidate
                    .selection()
                    .hanChoice()
                    .ifPresent(han -> curves.putIfAbsent(name, new TimeCurve(name, han, true, new ArrayList<>())));
            Optional.ofNullable(curves.get(name))
                    .ifPresent(curve -> curve.points().add(new TimePoint(bytes, micros)));
            if (micros < least) {
                least = micros;
                fastest = name;
            }
        }
        Candidate selected = ranking.subject();
        double micros = micros(selected, metric);
        double loss = untunedMicros == 0 ? 0 : micros / untunedMicros;
        Source source = Source.of(ranker.simulator().selector().configuration(), selected.selection());
        return new Comparison(
                bytes,
                true,
                name(selected),
                selected.fails(),
                micros,
                micros / least,
                loss,
                fastest,
                source.firstLine(),
                source.hanLine());
    }

    /** 0 unless it works. */
    private static double micros(Candidate candidate, Metric metric) {
        if (!candidate.works()) {
            return 0;
        }
        Prediction prediction = candidate.prediction().orElseThrow();
        return (metric == Metric.MEAN ? prediction.meanNanos() : prediction.finishNanos()) / 1000.0;
    }

    private String name(Candidate candidate) {
        return candidate
                .selection()
                .hanChoice()
                .map(han -> TimedChoice.of(han).describe(release))
                .orElse(Names.algorithm(candidate.selection().describe(release)));
    }
}
