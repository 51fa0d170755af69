package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallback;
import org.collsim.catalogue.Knob;
import org.collsim.io.Json;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.Mistake;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Lookup;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Selection;

/** An explanation for a program. */
public final class ExplanationJson {
    private final JsonGenerator json;
    private final Configuration configuration;
    private final Release release;

    private ExplanationJson(JsonGenerator json, Configuration configuration) {
        this.json = json;
        this.configuration = configuration;
        release = configuration.release();
    }

    public static void write(Writer out, Explanation explanation) throws IOException {
        Json.write(out, json -> new ExplanationJson(json, explanation.configuration()).explanation(explanation));
    }

    private void explanation(Explanation explanation) throws IOException {
        Prognosis prognosis = explanation.prognosis();
        json.writeStartObject();
        json.writeStringField("release", release.toString());
        json.writeStringField("evidence", release.evidence().name().toLowerCase(Locale.ROOT));
        call(prognosis);
        Json.strings(json, "outcomes", explanation.outcomes());
        json.writeStringField(
                "why",
                explanation
                        .execution()
                        .or(() -> prognosis.trouble().map(Prognosis.Trouble::why))
                        .or(prognosis::unmodelled)
                        .orElse(null));
        if (prognosis.root().selection() instanceof Selection.Undefined undefined) {
            json.writeStringField("remedy", Selection.Undefined.REMEDY);
            json.writeObjectFieldStart("if_harmless");
            part(new Prognosis.Part(0, undefined.whenHarmless(), List.of(), List.of()));
            json.writeEndObject();
        }
        FaultJson.write(json, release, prognosis);
        json.writeBooleanField("assumes_one_node", !prognosis.call().layout().isKnown());
        json.writeStringField("ignored", configuration.whyIgnored().orElse(null));
        json.writeBooleanField("dynamic_rules", configuration.tuned().useDynamicRules());
        if (configuration.rules().isPresent()) {
            ruleFile(configuration.rules().get(), explanation);
        }
        json.writeStringField(
                "holds_for", explanation.holdsFor().map(Object::toString).orElse(null));
        json.writeEndObject();
    }

    private void call(Prognosis prognosis) throws IOException {
        json.writeObjectFieldStart("call");
        CallWords.writeFields(json, prognosis.call());
        json.writeEndObject();
        part(prognosis.root());
        if (!prognosis.ranksAgree()) {
            json.writeArrayFieldStart("ranks");
            for (Prognosis.Part part : prognosis.parts()) {
                json.writeStartObject();
                json.writeNumberField("rank", part.rank());
                part(part);
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeArrayFieldStart("nested");
        for (Prognosis inner : prognosis.nested()) {
            json.writeStartObject();
            call(inner);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void part(Prognosis.Part part) throws IOException {
        Selection selection = part.selection();
        json.writeStringField("component", selection.component().isEmpty() ? null : selection.component());
        json.writeStringField("selected", name(part.selected()).orElse(null));
        for (Knob knob : Knob.values()) {
            if (part.selected().isPresent() && part.selected().get().algorithm().takes(knob, release)) {
                json.writeNumberField(
                        ChoiceColumns.name(knob), part.selected().get().value(knob));
            }
        }
        Origin origin = selection.decidedBy().orElse(null);
        json.writeStringField(
                "source",
                origin == null
                        ? null
                        : origin instanceof Origin.FromRule
                                ? "rule"
                                : origin instanceof Origin.Forced ? "forced" : "fixed");
        json.writeArrayFieldStart("fallbacks");
        for (Fallback fallback : part.fallbacks()) {
            json.writeStartObject();
            json.writeStringField("to", fallback.to().algorithm().nameIn(release));
            json.writeStringField("because", fallback.condition());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeStringField("executed", name(part.executed()).orElse(null));
    }

    private void ruleFile(RuleFile file, Explanation explanation) throws IOException {
        RuleText text = file.text();
        json.writeObjectFieldStart("rule_file");
        json.writeStringField("name", text.name());
        json.writeBooleanField("loads", file.loads());
        Mistake cause = explanation.dropCause().orElse(null);
        if (cause != null) {
            json.writeNumberField("line", text.line(cause.offset()));
            json.writeStringField("cause", cause.message());
        }
        Lookup lookup = explanation.lookup().orElse(null);
        if (lookup != null) {
            json.writeFieldName("lookup_bytes");
            json.writeNumber(Long.toUnsignedString(lookup.bytes()));
            json.writeStringField("lookup_formula", lookup.size().toString());
            if (lookup.block().isPresent()) {
                json.writeNumberField(
                        "block_line", text.line(lookup.block().get().offset()));
            }
            if (lookup.rule().isPresent()) {
                json.writeNumberField("rule_line", text.line(lookup.rule().get().offset()));
            }
        }
        json.writeEndObject();
    }

    private Optional<String> name(Optional<Choice> choice) {
        return choice.map(known -> known.algorithm().nameIn(release));
    }
}
