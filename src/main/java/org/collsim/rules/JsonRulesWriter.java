package org.collsim.rules;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.io.InputException;
import org.collsim.io.Json;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/** Writes a draft as JSON, with the spellings that the reader takes rather than those of Open MPI's schema. */
final class JsonRulesWriter {
    private static final int FORMAT_VERSION = 3;

    private JsonRulesWriter() {}

    static String write(Draft draft, Release release) {
        if (!release.has(SelectionTrait.JSON_RULES)) {
            throw new InputException("Open MPI " + release + " cannot read JSON rules");
        }
        StringWriter out = new StringWriter();
        try {
            Json.write(out, json -> {
                json.writeStartObject();
                comments(
                        json,
                        Stream.concat(draft.comments().stream(), draft.closing().stream())
                                .toList());
                json.writeNumberField("rule_file_version", FORMAT_VERSION);
                json.writeStringField("module", "tuned");
                json.writeObjectFieldStart("collectives");
                for (Map.Entry<Collective, List<Draft.Band>> section :
                        draft.bands().entrySet()) {
                    json.writeArrayFieldStart(section.getKey().toString());
                    blocks(json, release, section.getValue());
                    json.writeEndArray();
                }
                json.writeEndObject();
                json.writeEndObject();
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    private static void blocks(JsonGenerator json, Release release, List<Draft.Band> bands) throws IOException {
        for (int i = 0; i < bands.size(); i++) {
            List<Draft.Step> steps = bands.get(i).steps();
            if (steps.isEmpty()) {
                continue; // Unlike a classic file, this one can leave a gap.
            }
            json.writeStartObject();
            comments(json, bands.get(i).comments());
            json.writeNumberField("comm_size_min", i == 0 ? 0 : bands.get(i).fromRanks());
            if (i + 1 < bands.size()) {
                json.writeNumberField("comm_size_max", bands.get(i + 1).fromRanks() - 1);
            }
            json.writeArrayFieldStart("rules");
            for (int s = 0; s < steps.size(); s++) {
                json.writeStartObject();
                json.writeNumberField("msg_size_min", steps.get(s).fromBytes());
                if (s + 1 < steps.size()) {
                    json.writeNumberField("msg_size_max", steps.get(s + 1).fromBytes() - 1);
                }
                choice(json, release, steps.get(s));
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    private static void choice(JsonGenerator json, Release release, Draft.Step step) throws IOException {
        Choice choice = step.choice();
        json.writeStringField(
                "alg", choice == null ? "ignore" : choice.algorithm().nameIn(release));
        optional(json, "faninout", (int) step.column(Knob.FANOUT, release));
        optional(json, "seg_size", (int) step.column(Knob.SEGMENT_SIZE, release));
        optional(json, "reqs", (int) step.column(Knob.MAX_REQUESTS, release));
        if (step.comment().contains("\n")) {
            comments(json, step.comment().lines().toList());
        } else if (!step.comment().isEmpty()) {
            json.writeStringField("comment", step.comment());
        }
    }

    private static void comments(JsonGenerator json, List<String> lines) throws IOException {
        if (!lines.isEmpty()) {
            Json.strings(json, "comment", lines);
        }
    }

    private static void optional(JsonGenerator json, String key, int value) throws IOException {
        if (value != 0) {
            json.writeNumberField(key, value);
        }
    }
}
