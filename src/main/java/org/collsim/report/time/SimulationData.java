package org.collsim.report.time;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.io.text.Json;
import org.collsim.report.CallView;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Mapping;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;
import org.jspecify.annotations.Nullable;

/** Predicted times for a program. JSON and CSV give a candidate the same fields. */
public record SimulationData(Simulation simulation) {

    Record view() {
        record MachineView(String name, String source, int ranksPerNode, Mapping mapBy) {}
        record SweptCall(long osuBytes, Record rankingFields) {}
        record SimulationView(
                String release, boolean predicted, @Nullable String ignored, MachineView machine, Object callFields) {}
        Machine on = simulation.machine();
        MachineView machine = new MachineView(on.name(), on.source(), on.ranksPerNode(), on.mapping());
        Stream<SweptCall> sweep = simulation.rankings().stream()
                .map(ranking -> new SweptCall(ranking.call().osuBytes(), view(ranking)));
        Object calls = simulation.isSweep()
                ? Map.of("calls", sweep)
                : view(simulation.rankings().getFirst());
        String ignored = simulation.configuration().whyIgnored().orElse(null);
        return new SimulationView(simulation.release().toString(), true, ignored, machine, calls);
    }

    /** One row for each candidate of each call. */
    public void writeCsv(Writer out) throws IOException {
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        boolean first = true;
        for (Ranking ranking : simulation.rankings()) {
            for (Candidate candidate : ranking.candidates()) {
                Map<String, @Nullable Object> row = new LinkedHashMap<>();
                row.put("collective", ranking.call().collective());
                row.put("ranks", ranking.call().commSize());
                row.put("osu_bytes", ranking.call().osuBytes());
                row.putAll(fields(ranking, candidate));
                if (first) {
                    csv.writeRecord(row.keySet());
                    first = false;
                }
                csv.writeRecord(row.values().stream()
                        .map(value -> Objects.toString(value, ""))
                        .toList());
            }
        }
        csv.flush();
    }

    private Record view(Ranking ranking) {
        record RankingFields(
                String selected,
                @Nullable String otherComponent,
                @Nullable String best,
                Optional<?> parameters,
                Optional<?> rules,
                Optional<?> hanRules,
                Optional<?> toTuned) {}
        record RankingView(
                CallView call, Optional<RankingFields> contestFields, Map<?, ?> subjectFields, Stream<?> ranking) {}
        Candidate subject = ranking.subject();
        String best = ranking.best().map(simulation::name).orElse(null);
        Optional<RuleAdvice> advice = RuleAdvice.of(simulation, ranking).stream()
                .filter(each -> each.objection().isEmpty())
                .findFirst();
        RankingFields contest = new RankingFields(
                simulation.name(subject),
                ranking.otherComponent().orElse(null),
                best,
                advice.map(RuleAdvice::parameters),
                advice.map(RuleAdvice::rules),
                advice.flatMap(RuleAdvice::hanRules),
                simulation.toTuned(ranking));
        return new RankingView(
                CallView.of(ranking.call()),
                Json.when(subject.selected(), contest),
                fields(ranking, subject),
                ranking.candidates().stream().map(candidate -> fields(ranking, candidate)));
    }

    private Map<String, @Nullable Object> fields(Ranking ranking, Candidate candidate) {
        Optional<Choice> choice = candidate.choice();
        Optional<Prediction> times = candidate.times();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("algorithm_id", choice.map(found -> found.algorithm().id()).orElse(null));
        fields.put("algorithm", simulation.name(candidate));
        fields.put("fanout", choice.map(Choice::fanout).orElse(null));
        fields.put(
                "segment_size",
                candidate
                        .selection()
                        .hanChoice()
                        .<Object>map(HanChoice::segmentBytes)
                        .or(() -> choice.map(Choice::segmentBytes))
                        .orElse(null));
        fields.put("max_requests", choice.map(Choice::maxRequests).orElse(null));
        fields.put("executed", simulation.name(candidate.executed()));
        fields.put("is_selected", candidate.selected());
        fields.put("outcome", candidate.prediction().map(Prediction::outcome).orElse(null));
        fields.put("finish_ns", times.map(Prediction::finishNanos).orElse(null));
        fields.put("mean_ns", times.map(Prediction::meanNanos).orElse(null));
        fields.put("messages", times.map(Prediction::messages).orElse(null));
        fields.put("bytes", times.map(Prediction::bytes).orElse(null));
        fields.put("slowdown", Simulation.slowdown(ranking, candidate, 4).orElse(null));
        fields.put("skipped", candidate.whySkipped().isEmpty() ? null : candidate.whySkipped());
        fields.put("extrapolated", times.map(Prediction::extrapolated).orElse(null));
        return fields;
    }
}
