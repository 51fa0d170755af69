package org.collsim.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Checker;
import org.collsim.check.Severity;
import org.collsim.check.compare.Diff;
import org.collsim.check.compare.Difference;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Mapper;
import org.collsim.io.Json;
import org.collsim.io.ProgressListener;
import org.collsim.io.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.report.DiffReport;
import org.collsim.report.MapText;
import org.collsim.report.SelectionWords;
import org.collsim.select.Configuration;
import org.collsim.select.MessageSize;
import org.collsim.tune.chart.SizeCharts;

/**
 * Writes the page. Users' text reaches it in two ways only: through the template, which escapes it, and as JSON, which
 * the page's script puts into text nodes.
 */
public final class HtmlReport {
    private static final String ECHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
    private static final int MAX_DIFFERENCES = 400;

    /** A count in the page's header. */
    record Chip(String kind, String text) {}

    record Change(String ranks, String calls, String before, String after) {}

    private final Contents contents;
    private final Configuration subject;
    private final CheckResult check;
    private final Diff diff;
    private final List<DecisionMap> maps;
    private final List<DecisionMap> otherMaps;
    private final SourceListing listing;
    private final SizeCharts sweeps;

    private HtmlReport(Contents contents, ProgressListener progress) {
        this.contents = contents;
        subject = contents.subject();
        diff = contents.other().isPresent()
                ? Diff.between(subject, contents.other().get(), contents.scope())
                : Diff.between(Diff.baseline(subject), subject, contents.scope());
        check = check(subject);
        maps = new Mapper(subject).maps(contents.scope());
        otherMaps = contents.other()
                .map(other -> new Mapper(other).maps(contents.scope()))
                .orElse(List.of());
        listing = new SourceListing(check, contents.scope().collectives());
        sweeps = new SizeCharts(subject, contents.scope(), contents.measurements(), contents.machine(), progress);
    }

    /** Does all the work; {@code progress} is told the fraction of the predictions that is done, from any thread. */
    public static HtmlReport of(Contents contents, ProgressListener progress) {
        return new HtmlReport(contents, progress);
    }

    public void write(Writer out) throws IOException {
        Map<String, Object> page = new HashMap<>();
        page.put("title", SelectionWords.title(subject));
        page.put("evidence", subject.release().evidence());
        page.put("chips", chips());
        page.put("notes", notes());
        page.put("before", SelectionWords.title(diff.before()));
        page.put("after", SelectionWords.title(diff.after()));
        page.put("findings", listing.findings());
        page.put("lines", listing.generalLines());
        page.put(
                "timingNotes",
                contents.measurements().notes().stream().map(Words::printable).toList());
        page.put("compared", contents.other().isPresent());
        page.put(
                "otherFindings",
                contents.other().map(other -> SourceListing.plain(check(other))).orElse(List.of()));
        List<Map<String, Object>> sections = new ArrayList<>();
        for (DecisionMap map : maps) {
            sections.add(section(map));
        }
        page.put("collectives", sections);
        page.put("style", resource("report.css"));
        page.put("library", resource(ECHARTS));
        StringBuilder script = new StringBuilder();
        for (String name : List.of("common.js", "map.js", "heat.js", "times.js", "page.js")) {
            script.append(resource(name));
        }
        page.put("script", script);
        page.put("data", data());
        Mustache.compiler()
                .emptyStringIsFalse(true)
                .zeroIsFalse(true)
                .withLoader(name -> new StringReader(resource(name + ".mustache")))
                .compile(resource("page.mustache"))
                .execute(page, out);
    }

    private CheckResult check(Configuration configuration) {
        return Checker.check(configuration, new CheckOptions(contents.scope(), Set.of()));
    }

    private List<Chip> chips() {
        List<Chip> chips = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            int count = check.findings(severity).size();
            if (count > 0 || severity == Severity.ERROR) {
                chips.add(new Chip(count == 0 ? "fine" : severity.toString(), Words.count(count, severity.toString())));
            }
        }
        subject.rules()
                .ifPresent(file -> chips.add(new Chip("plain", Words.count(file.ruleCount(), "rule") + " loaded")));
        sweeps.summary().ifPresent(text -> chips.add(new Chip("plain", text)));
        return chips;
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(SelectionWords.caveats(subject));
        contents.other().ifPresent(other -> notes.addAll(SelectionWords.caveats(other)));
        for (Assumption assumption : Assumption.values()) {
            if (contents.scope().assumed().contains(assumption)) {
                notes.add("assumed: " + assumption.meaning());
            }
        }
        return notes.stream().distinct().toList();
    }

    private Map<String, Object> section(DecisionMap map) {
        Collective collective = map.collective();
        List<Difference> differences = diff.of(collective);
        List<Change> changes = new ArrayList<>();
        for (Difference each : differences.subList(0, Math.min(MAX_DIFFERENCES, differences.size()))) {
            changes.add(new Change(
                    DiffReport.ranks(each.region().ranks()),
                    DiffReport.calls(each.region()),
                    DiffReport.side(diff.before(), each.before()),
                    DiffReport.side(diff.after(), each.after())));
        }
        Map<String, Object> section = new HashMap<>();
        section.put("name", collective.toString());
        section.put("lookup", MessageSize.forRules(subject.release(), collective));
        section.put("status", map.fails() ? Severity.ERROR.toString() : listing.worst(collective));
        section.put("tuned", map.isTuned());
        section.put("lines", listing.lines(collective));
        section.put("changes", changes);
        section.put("changeCount", differences.isEmpty() ? "" : Words.count(differences.size(), "region"));
        section.put("moreChanges", differences.size() - changes.size());
        section.put("timed", !sweeps.of(collective).isEmpty());
        section.put("timeNote", sweeps.note(collective));
        return section;
    }

    private String data() throws IOException {
        record Charts(Record map, Optional<Record> otherMap, Stream<Record> sweeps) {}
        record PageData(int doublings, Map<Collective, Charts> collectives) {}
        Map<Collective, Charts> charts = new LinkedHashMap<>();
        for (DecisionMap map : maps) {
            Optional<Record> otherMap =
                    contents.other().map(other -> ChartData.map(other, otherMaps.get(charts.size())));
            Stream<Record> times = sweeps.of(map.collective()).stream().map(ChartData::sweep);
            charts.put(map.collective(), new Charts(ChartData.map(subject, map), otherMap, times));
        }
        StringWriter text = new StringWriter();
        int doublings = Math.max(MapText.doublings(maps), MapText.doublings(otherMaps));
        Json.writeCamelCase(text, new PageData(doublings, charts), false);
        // Without a "<", nothing in the data can end its script element or open a comment.
        return text.toString().strip().replace("<", "\\u003c");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = HtmlReport.class.getResourceAsStream(name)) {
            return new String(
                    Objects.requireNonNull(in, () -> name + " is not on the class path")
                            .readAllBytes(),
                    UTF_8);
        }
    }
}
