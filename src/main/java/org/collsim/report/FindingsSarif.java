package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.io.Json;
import org.collsim.io.Words;

/** Findings as SARIF 2.1.0, which code-review services show beside the source. */
public final class FindingsSarif {
    /** Services refuse a result with very many locations. */
    private static final int MAX_RELATED = 100;

    private FindingsSarif() {}

    public static void write(Writer out, CheckRun run) throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeStringField("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
            json.writeStringField("version", "2.1.0");
            json.writeArrayFieldStart("runs");
            json.writeStartObject();
            tool(json);
            json.writeArrayFieldStart("results");
            for (CheckRun.SharedFinding entry : run.entries()) {
                result(json, entry);
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private static void tool(JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("tool");
        json.writeObjectFieldStart("driver");
        json.writeStringField("name", "collsim");
        json.writeArrayFieldStart("rules");
        for (Code code : Code.values()) {
            json.writeStartObject();
            json.writeStringField("id", code.toString());
            text(json, "shortDescription", code.summary());
            text(json, "fullDescription", code.details());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void result(JsonGenerator json, CheckRun.SharedFinding entry) throws IOException {
        Finding finding = entry.finding();
        json.writeStartObject();
        json.writeStringField("ruleId", finding.code().toString());
        json.writeNumberField("ruleIndex", finding.code().ordinal());
        json.writeStringField("level", finding.severity().toString());
        String message =
                finding.message() + " (Open MPI " + Words.list(entry.releases(), "and") + "). Help: " + finding.remedy()
                        + entry.replay().map(command -> ". Replay: " + command).orElse("");
        // In a SARIF message, brackets would make a link of users' text.
        text(json, "message", message.replace("[", "\\[").replace("]", "\\]"));
        if (finding.line() > 0) {
            json.writeArrayFieldStart("locations");
            location(
                    json,
                    finding.place().file(),
                    finding.line(),
                    finding.place().column());
            json.writeEndArray();
            json.writeArrayFieldStart("relatedLocations");
            for (int line : finding.otherLines()
                    .subList(0, Math.min(MAX_RELATED, finding.otherLines().size()))) {
                location(json, finding.place().file(), line, 1);
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private static void location(JsonGenerator json, String file, int line, int column) throws IOException {
        json.writeStartObject();
        json.writeObjectFieldStart("physicalLocation");
        json.writeObjectFieldStart("artifactLocation");
        try {
            String scheme = file.startsWith("/") ? "file" : null;
            json.writeStringField(
                    "uri",
                    new URI(scheme, null, scheme == null && file.contains(":") ? "./" + file : file, null)
                            .toASCIIString());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
        json.writeEndObject();
        json.writeObjectFieldStart("region");
        json.writeNumberField("startLine", line);
        json.writeNumberField("startColumn", column);
        json.writeEndObject();
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void text(JsonGenerator json, String field, String text) throws IOException {
        json.writeObjectFieldStart(field);
        json.writeStringField("text", text);
        json.writeEndObject();
    }
}
