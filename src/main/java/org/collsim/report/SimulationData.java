package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.collsim.catalogue.Choice;
import org.collsim.io.Json;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Candidate;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;

/** Predicted times for a program. JSON and CSV give a candidate the same fields. */
public final class SimulationData {
    private SimulationData() {}

    public static void writeJson(Writer out, Simulation simulation) throws IOException {
        Json.write(out, json -> {
            Machine machine = simulation.machine();
            json.writeStartObject();
            json.writeStringField("release", simulation.release().toString());
            json.writeBooleanField("predicted", true);
            json.writeStringField(
                    "ignored", simulation.configuration().whyIgnored().orElse(null));
            json.writeObjectFieldStart("machine");
            json.writeStringField("name", machine.name());
            json.writeStringField("source", machine.source());
            json.writeNumberField("ranks_per_node", machine.ranksPerNode());
            json.writeStringField("map_by", machine.mapping().toString());
            json.writeEndObject();
            if (simulation.isSweep()) {
                json.writeArrayFieldStart("calls");
                for (Ranking ranking : simulation.rankings()) {
                    json.writeStartObject();
                    json.writeNumberField("osu_bytes", Simulation.osuBytes(ranking.call()));
                    writeRanking(json, simulation, ranking);
                    json.writeEndObject();
                }
                json.writeEndArray();
            } else {
                writeRanking(json, simulation, simulation.rankings().get(0));
            }
            json.writeEndObject();
        });
    }

    /** One row for each candidate of each call. */
    public static void writeCsv(Writer out, Simulation simulation) throws IOException {
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        boolean first = true;
        for (Ranking ranking : simulation.rankings()) {
            for (Candidate candidate : ranking.candidates()) {
                Map<String, Optional<?>> row = new LinkedHashMap<>();
                row.put("collective", Optional.of(ranking.call().collective()));
                row.put("ranks", Optional.of(ranking.call().commSize()));
                row.put("osu_bytes", Optional.of(Simulation.osuBytes(ranking.call())));
                row.putAll(fields(simulation, ranking, candidate));
                if (first) {
                    csv.writeRecord(row.keySet());
                    first = false;
                }
                List<String> cells = new ArrayList<>();
                row.values()
                        .forEach(value -> cells.add(value.map(Object::toString).orElse("")));
                csv.writeRecord(cells);
            }
        }
        csv.flush();
    }

    private static void writeRanking(JsonGenerator json, Simulation simulation, Ranking ranking) throws IOException {
        json.writeObjectFieldStart("call");
        CallWords.writeFields(json, ranking.call());
        json.writeEndObject();
        Candidate subject = ranking.subject();
        if (subject.selected()) {
            json.writeStringField("selected", simulation.name(subject));
            json.writeStringField("other_component", ranking.otherComponent().orElse(null));
            json.writeStringField(
                    "best", ranking.best().map(best -> simulation.name(best)).orElse(null));
        }
        writeFields(json, fields(simulation, ranking, subject));
        json.writeArrayFieldStart("ranking");
        for (Candidate candidate : ranking.candidates()) {
            json.writeStartObject();
            writeFields(json, fields(simulation, ranking, candidate));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeFields(JsonGenerator json, Map<String, Optional<?>> fields) throws IOException {
        for (Map.Entry<String, Optional<?>> field : fields.entrySet()) {
            json.writePOJOField(field.getKey(), field.getValue().orElse(null));
        }
    }

    private static Map<String, Optional<?>> fields(Simulation simulation, Ranking ranking, Candidate candidate) {
        Optional<Choice> choice = candidate.choice();
        Optional<Prediction> times = candidate.times();
        OptionalDouble slowdown = ranking.slowdown(candidate);
        Map<String, Optional<?>> fields = new LinkedHashMap<>();
        fields.put("algorithm_id", choice.map(found -> found.algorithm().id()));
        fields.put("algorithm", Optional.of(simulation.name(candidate)));
        fields.put("fanout", choice.map(Choice::fanout));
        fields.put("segment_size", choice.map(Choice::segmentBytes));
        fields.put("max_requests", choice.map(Choice::maxRequests));
        fields.put("executed", Optional.of(simulation.name(candidate.executed())));
        fields.put("is_selected", Optional.of(candidate.selected()));
        fields.put(
                "outcome", candidate.prediction().map(found -> found.outcome().toString()));
        fields.put("finish_ns", times.map(Prediction::finishNanos));
        fields.put("mean_ns", times.map(Prediction::meanNanos));
        fields.put("messages", times.map(Prediction::messages));
        fields.put("bytes", times.map(Prediction::bytes));
        fields.put(
                "slowdown",
                slowdown.isPresent()
                        ? Optional.of(BigDecimal.valueOf(slowdown.getAsDouble()).setScale(4, RoundingMode.HALF_UP))
                        : Optional.empty());
        fields.put("skipped", Optional.of(candidate.whySkipped()).filter(why -> !why.isEmpty()));
        return fields;
    }
}
