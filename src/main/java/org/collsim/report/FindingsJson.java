package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.collsim.check.CheckResult;
import org.collsim.check.FaultCase;
import org.collsim.check.Finding;
import org.collsim.check.Witness;
import org.collsim.io.Json;
import org.collsim.release.Release;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/** Findings for a program. */
public final class FindingsJson {
    private FindingsJson() {}

    /** @param diff what {@code --fix} changed, or no lines */
    public static void write(Writer out, CheckRun run, List<String> diff) throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("checked");
            for (CheckResult result : run.results()) {
                Configuration checked = result.configuration();
                RuleFile file = checked.rules().orElse(null);
                HanFile han = checked.hanRules().orElse(null);
                if (file != null || han == null) {
                    checked(json, checked.release(), file == null ? null : file.text(), file != null && file.loads());
                }
                if (han != null) {
                    checked(json, checked.release(), han.text(), han.loads());
                }
            }
            json.writeEndArray();
            json.writeArrayFieldStart("findings");
            for (CheckRun.SharedFinding entry : run.entries()) {
                finding(json, entry);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("known_faults");
            for (CheckResult result : run.results()) {
                Release release = result.configuration().release();
                for (FaultCase known : result.knownFaults()) {
                    json.writeStartObject();
                    json.writeStringField("release", release.toString());
                    FaultJson.writeFields(json, release, known.fault());
                    json.writeStringField("message", known.message());
                    witness(json, known.witness(), run.replay(result.configuration(), known.witness()));
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
            if (!diff.isEmpty()) {
                json.writeStringField("diff", String.join("\n", diff) + "\n");
            }
            json.writeEndObject();
        });
    }

    private static void checked(JsonGenerator json, Release release, @Nullable RuleText file, boolean loads)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("release", release.toString());
        if (file != null) {
            json.writeStringField("file", file.name());
            json.writeBooleanField("loads", loads);
        }
        json.writeEndObject();
    }

    private static void finding(JsonGenerator json, CheckRun.SharedFinding entry) throws IOException {
        Finding finding = entry.finding();
        json.writeStartObject();
        json.writeStringField("code", finding.code().toString());
        json.writeStringField("severity", finding.severity().toString());
        json.writeStringField(
                "file", finding.line() == 0 ? null : finding.place().file());
        if (finding.line() == 0) {
            json.writeNullField("line");
        } else {
            json.writeNumberField("line", finding.line());
            json.writeNumberField("column", finding.place().column());
        }
        json.writeStringField("message", finding.message());
        json.writeStringField("remedy", finding.remedy());
        Json.strings(json, "releases", entry.releases());
        json.writeArrayFieldStart("other_lines");
        for (int line : finding.otherLines()) {
            json.writeNumber(line);
        }
        json.writeEndArray();
        if (finding.witness().isPresent()) {
            witness(json, finding.witness().get(), entry.replay().orElseThrow());
        }
        json.writeEndObject();
    }

    private static void witness(JsonGenerator json, Witness witness, String replay) throws IOException {
        json.writeObjectFieldStart("witness");
        CallWords.writeFields(json, witness.call());
        json.writeStringField("outcome", witness.outcome().toString());
        json.writeBooleanField("executed", witness.executed());
        json.writeStringField("replay", replay);
        json.writeEndObject();
    }
}
