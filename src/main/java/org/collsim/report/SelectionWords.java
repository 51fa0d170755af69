package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.check.map.Source;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.mca.Setting;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Lookup;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** A selection and the configuration behind it in a few words, for the views that show many at once. */
public final class SelectionWords {
    private SelectionWords() {}

    /** For a legend: the algorithm without its arguments. */
    public static String name(Release release, Selection selection) {
        Selection best = selection.atBest();
        return best.tunedChoice()
                .map(choice -> choice.nameIn(release))
                .orElse(best instanceof Selection.OutOfRange ? "no such algorithm" : best.describe(release));
    }

    /** The same with its source, such as {@code ring [line 12]}. */
    public static String describe(Release release, Selection selection, Source source) {
        String place = source.toString();
        return selection.describe(release) + (place.isEmpty() ? "" : " [" + place + "]");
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
        configuration.whyIgnored().map(Words::printable).ifPresent(caveats::add);
        wrapping(configuration).ifPresent(caveats::add);
        if (Selector.of(configuration).hanIsOn() && !configuration.layout().isKnown()) {
            caveats.add("one node is assumed; across nodes coll/han takes most collectives, which --ppn shows");
        }
        return caveats;
    }

    /** Which of a file's thresholds are compared with a size that wraps, for calls that no region holds. */
    static Optional<String> wrapping(Configuration configuration) {
        List<Collective> wrap = Arrays.stream(Collective.values())
                .filter(collective -> Lookup.mayWrap(configuration, collective))
                .toList();
        return wrap.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "on Open MPI " + configuration.release()
                                + " count times ranks wraps at 32 bits in the lookup of " + Words.list(wrap, "and")
                                + ", so the rule for 2^31 elements or more in all is unknown here; explain tells it for one call");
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
        json.writeStringField("description", selection.describe(release));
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
