package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.check.map.Source;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.Rejection;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;

/** A selection and the configuration behind it in a few words, for the views that show many at once. */
public final class SelectionWords {
    private SelectionWords() {}

    /** For a legend: the algorithm without its arguments. */
    public static String name(Release release, Selection selection) {
        if (selection instanceof Selection.Undefined undefined) {
            return name(release, undefined.whenHarmless());
        }
        if (selection instanceof Selection.Tuned tuned) {
            return tuned.choice().algorithm().nameIn(release);
        }
        return selection instanceof Selection.OutOfRange ? "no such algorithm" : describe(release, selection);
    }

    /** Such as {@code chain (fanout 4)} or {@code coll/han}. */
    public static String describe(Release release, Selection selection) {
        if (selection instanceof Selection.Tuned tuned) {
            return tuned.choice().describe(release);
        }
        if (selection instanceof Selection.OutOfRange bad) {
            return "no algorithm " + bad.id();
        }
        if (selection instanceof Selection.Elsewhere other) {
            return "coll/" + other.component();
        }
        if (selection instanceof Selection.Undefined undefined) {
            return "undefined, at best " + describe(release, undefined.whenHarmless());
        }
        return selection instanceof Selection.Fatal fatal ? fatal.outcome().toString() : "returns at once";
    }

    /** The same with its source, such as {@code ring [line 12]}. */
    public static String describe(Release release, Selection selection, Source source) {
        String place = source.toString();
        return describe(release, selection) + (place.isEmpty() ? "" : " [" + place + "]");
    }

    /** Such as {@code site.rules on Open MPI 4.1.6}. */
    public static String title(Configuration configuration) {
        boolean set =
                configuration.withoutRules().parameters().settings().stream().anyMatch(Setting::isExplicit);
        String what = configuration
                .rules()
                .map(file -> Words.printable(file.text().name()) + (set ? " and the given parameters" : ""))
                .orElse(set ? "the given parameters" : "the default");
        return what + " on Open MPI " + configuration.release();
    }

    /** The title, and how that release is known. */
    static String heading(Configuration configuration) {
        return title(configuration) + " (" + configuration.release().evidence() + ")";
    }

    /** What a reader has to know so as not to misread a view of this configuration. */
    public static List<String> caveats(Configuration configuration) {
        List<String> caveats = new ArrayList<>();
        Release release = configuration.release();
        if (configuration.rules().isPresent()) {
            RuleFile file = configuration.rules().get();
            String name = Words.printable(file.text().name());
            if (!configuration.tuned().useDynamicRules()) {
                caveats.add(name + " is never read, because " + TunedParameters.USE_DYNAMIC_RULES + " is off");
            } else if (!file.loads()) {
                Rejection rejection = file.rejection().orElseThrow();
                caveats.add("Open MPI " + release + " drops " + name + " whole (" + Words.printable(rejection.message())
                        + "); collsim check finds the cause");
            }
        }
        if (release.has(SelectionTrait.HAN_OUTRANKS_TUNED)
                && !configuration.layout().isKnown()) {
            caveats.add("one node is assumed; across nodes coll/han takes most collectives, which --ppn shows");
        }
        return caveats;
    }

    /** Writes the fields of a configuration into an open object. */
    static void writeFields(JsonGenerator json, Configuration configuration) throws IOException {
        json.writeStringField("ompi", configuration.release().toString());
        json.writeStringField("evidence", configuration.release().evidence().toString());
        json.writeStringField(
                "rules", configuration.rules().map(file -> file.text().name()).orElse(null));
        Json.strings(json, "notes", caveats(configuration));
    }

    /** Writes the fields of a selection into an open object; those that do not apply are left out. */
    static void writeFields(JsonGenerator json, Release release, Selection selection, Source source)
            throws IOException {
        json.writeStringField("description", describe(release, selection));
        if (selection instanceof Selection.Tuned tuned) {
            Choice choice = tuned.choice();
            json.writeStringField("algorithm", choice.algorithm().nameIn(release));
            json.writeNumberField("id", choice.algorithm().id());
            for (Knob knob : Knob.values()) {
                if (choice.algorithm().takes(knob, release)) {
                    json.writeNumberField(key(knob), choice.value(knob));
                }
            }
        } else if (selection instanceof Selection.OutOfRange bad) {
            json.writeNumberField("id", bad.id());
        } else if (selection instanceof Selection.Elsewhere other) {
            json.writeStringField("component", other.component());
        }
        json.writeStringField("source", source.toString());
        if (source.isRule()) {
            json.writeNumberField("line", source.firstLine());
            json.writeNumberField("last_line", source.lastLine());
        }
    }

    private static String key(Knob knob) {
        return switch (knob) {
            case FANOUT -> "fanout";
            case SEGMENT_SIZE -> "segsize";
            case MAX_REQUESTS -> "max_requests";
        };
    }
}
