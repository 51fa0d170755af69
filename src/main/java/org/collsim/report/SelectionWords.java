package org.collsim.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.check.map.Source;
import org.collsim.check.map.Source.Sourced;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mca.Setting;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation.Lookup;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.jspecify.annotations.Nullable;

/** A selection and the configuration behind it in a few words, for the views that show many at once. */
public final class SelectionWords {
    private SelectionWords() {}

    /** For a legend: the algorithm without its arguments. */
    public static String name(Release release, Selection selection) {
        Selection best = selection.atBest();
        if (best.decidedBy().isEmpty()) {
            return best.describe(release);
        }
        String component =
                best.otherComponent().map(name -> "coll/" + name + " ").orElse("");
        return best.algorithm().map(each -> component + each.nameIn(release)).orElse("no such algorithm");
    }

    /** The same with its source, such as {@code ring [line 12]}. */
    public static String describe(Release release, Sourced answer) {
        String place = answer.source().toString();
        return words(release, answer.selection()) + (place.isEmpty() ? "" : " [" + place + "]");
    }

    private static String words(Release release, Selection selection) {
        return selection instanceof Bypassed absent ? absent.reason() : selection.describe(release);
    }

    /** Such as {@code site.rules on Open MPI 4.1.6}. */
    public static String title(Configuration configuration) {
        boolean set =
                configuration.withoutRules().parameters().settings().stream().anyMatch(Setting::isExplicit);
        List<String> given = new ArrayList<>();
        GivenFile.of(configuration).forEach(each -> given.add(each.file()));
        if (set) {
            given.add("the given parameters");
        }
        String what = given.isEmpty() ? "the default" : Words.printable(Words.list(given, "and"));
        return what + " on Open MPI " + configuration.release();
    }

    /** The title, and how that release is known. */
    static String heading(Configuration configuration) {
        return title(configuration) + " (" + configuration.release().evidence() + ")";
    }

    /** What a reader has to know so as not to misread a view of this configuration; first, why a file is ignored. */
    public static List<String> caveats(Configuration configuration) {
        List<String> caveats = new ArrayList<>();
        configuration.whyIgnored().map(Words::printable).ifPresent(caveats::add);

        if (configuration.hanIsOn() && !configuration.layout().isKnown()) {
            caveats.add("one node is assumed; across nodes coll/han takes most collectives, which --ppn shows");
        }

        wrapping(configuration).ifPresent(caveats::add);
        return caveats;
    }

    /** Which of a file's thresholds are compared with a size that wraps, for calls that no region holds. */
    static Optional<String> wrapping(Configuration configuration) {
        List<Collective> wrap = Collective.ALL.stream()
                .filter(collective -> Lookup.mayWrap(configuration, collective))
                .toList();
        return wrap.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "on Open MPI " + configuration.release()
                                + " count times ranks wraps at 32 bits in the lookup of " + Words.list(wrap, "and")
                                + ", so the rule for 2^31 elements or more in all is unknown here; explain tells it for one call");
    }

    /** A configuration for a program. */
    record ConfigurationView(
            String ompi,
            String evidence,
            @Nullable String rules,
            Optional<String> hanRules,
            Optional<String> layout,
            List<String> notes) {}

    /** A selection for a program; the fields that do not apply are left out. */
    private record SelectionView(
            String description,
            Map<?, ?> choiceFields,
            String source,
            Optional<?> lineFields,
            Optional<Integer> hanLine) {}

    private record SourceLines(int line, int lastLine) {}

    static ConfigurationView view(Configuration configuration) {
        Release release = configuration.release();
        String rules = configuration.rules().map(file -> file.text().name()).orElse(null);
        return new ConfigurationView(
                release.toString(),
                release.evidence().toString(),
                rules,
                configuration.hanRules().map(file -> file.text().name()),
                Json.when(
                        configuration.layout().isKnown(), configuration.layout().toString()),
                caveats(configuration));
    }

    static Record view(Release release, Sourced answer) {
        Selection selection = answer.selection();
        Source source = answer.source();
        Map<Object, Object> fields = new LinkedHashMap<>();
        selection.algorithm().ifPresent(algorithm -> fields.put("algorithm", algorithm.nameIn(release)));
        selection.tunedId().ifPresent(id -> fields.put("id", id));
        fields.putAll(ChoiceColumns.knobs(release, selection));
        selection.otherComponent().ifPresent(name -> fields.put("component", name));
        Optional<SourceLines> lines =
                Json.when(source.isRule(), new SourceLines(source.firstLine(), source.lastLine()));
        return new SelectionView(
                words(release, selection),
                fields,
                source.toString(),
                lines,
                Json.when(source.hanLine() > 0, source.hanLine()));
    }
}
