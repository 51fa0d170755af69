package org.collsim.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.collsim.check.Finding;
import org.collsim.check.compare.Diff;
import org.collsim.io.ProgressListener;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.report.SelectionWords;
import org.collsim.report.html.Sources.Remark;
import org.collsim.select.Configuration;

/**
 * Writes the page. Users' text reaches it in two ways only: through the template, which escapes it, and as JSON, which
 * the page's script puts into text nodes.
 */
public final class HtmlReport {
    private static final String ECHARTS = "META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    /** The search for a collective's differences stops here, before neighbours are merged. */
    private static final int MAX_PIECES = 20_000;

    /** One side's findings, and the bugs of its release that need no tuning. */
    record FindingList(String id, String title, List<FindingGroup> groups, List<String> knownFaults) {}

    /** The findings of one severity, which a chip in the header links to. */
    record FindingGroup(String id, List<Remark> remarks) {}

    private final Contents contents;
    private final List<Reported> sides;
    private final Diff diff;
    private final Sources sources;
    private final List<ProgramCalls> programs;
    private final Opening opening;

    private HtmlReport(Contents contents, ProgressListener progress) {
        this.contents = contents;
        Configuration subject = contents.subject();
        List<Function<ProgressListener, Reported>> begun = Stream.concat(Stream.of(subject), contents.other().stream())
                .map(each -> Reported.begin(each, contents))
                .toList();
        diff = contents.other().isPresent()
                ? Diff.between(subject, contents.other().get(), contents.scope(), MAX_PIECES)
                : Diff.between(Diff.baseline(subject), subject, contents.scope(), MAX_PIECES);
        sides = IntStream.range(0, begun.size())
                .mapToObj(i -> begun.get(i).apply(part -> progress.accept((i + part) / begun.size())))
                .toList();
        sources = new Sources(sides, contents.scope().collectives());
        programs = sides.stream()
                .filter(_ -> contents.scope().profile().isPresent())
                .map(side -> ProgramCalls.of(side, contents, sources))
                .toList();
        opening = Opening.of(contents, sides, diff, programs);
    }

    /** Does all the work; {@code progress} is told the fraction of the predictions that is done, from any thread. */
    public static HtmlReport of(Contents contents, ProgressListener progress) {
        return new HtmlReport(contents, progress);
    }

    /** The sentence with which the page begins. */
    public String verdict() {
        return opening.verdict();
    }

    public void write(Writer out) throws IOException {
        List<Collective> collectives = contents.scope().collectives();

        Map<Collective, Map<String, String>> remedies = diff.remedies();
        List<CollectivePage> sections = IntStream.range(0, collectives.size())
                .mapToObj(index -> CollectivePage.of(
                        index, sides, diff, options(remedies.getOrDefault(collectives.get(index), Map.of())), sources))
                .toList();
        Set<String> drawn = sections.stream()
                .flatMap(section -> section.heats().stream())
                .flatMap(heat -> heat.strips().stream())
                .flatMap(strip -> strip.bars().stream())
                .map(Drawing.Bar::id)
                .collect(toSet());
        List<Gains> gains = new ArrayList<>();
        List<FindingList> findings = new ArrayList<>();
        for (int i = 0; i < sides.size(); i++) {
            Gains.of(sides.get(i), i, collectives, drawn::contains).ifPresent(gains::add);
            findings.add(findings("findings" + i, sides.get(i), sources));
        }
        Header header = Header.of(contents, sides, sources);

        Map<String, Object> page = new HashMap<>();
        page.put("pageTitle", sides.stream().map(Reported::title).collect(joining(" against ")));
        page.put("header", header);
        page.put(
                "alarmed",
                header.standings().stream().anyMatch(each -> !each.alarms().isEmpty()));
        page.put("compared", sides.size() > 1);
        page.put("before", SelectionWords.title(diff.before()));
        page.put("after", SelectionWords.title(diff.after()));
        page.put("gains", gains);
        page.put("programs", programs);
        page.put("opening", opening);
        page.put("findings", findings);
        page.put("excerpts", sources.excerpts(Optional.empty()));
        page.put(
                "timingNotes",
                Stream.concat(
                                contents.measurements().notes().stream(),
                                sides.stream().flatMap(side -> side.times().doubts().stream()))
                        .distinct()
                        .map(Words::printable)
                        .toList());
        page.put("collectives", sections);
        page.put("style", resource("report.css") + resource("drawing.css"));
        page.put("script", resource("bars.js") + resource("times.js") + resource("page.js"));
        boolean timed = sections.stream().anyMatch(section -> !section.sweeps().isEmpty());
        page.put("library", timed ? chartLibrary() : "");
        page.put("data", ChartData.json(sides));
        Mustache.compiler()
                .emptyStringIsFalse(true)
                .zeroIsFalse(true)
                .withLoader(
                        name -> new StringReader(resource(name + ".mustache").strip()))
                .compile(resource("page.mustache"))
                .execute(page, out);
    }

    private static String options(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> "--mca " + each.getKey() + " " + Words.shellQuote(each.getValue()))
                .collect(joining(" "));
    }

    private static FindingList findings(String id, Reported side, Sources sources) {
        List<String> faults = side.check().knownFaults().stream()
                .map(known -> known.message() + "; "
                        + known.fault().fixStatus(side.configuration().release()))
                .toList();
        return new FindingList(
                id,
                side.title(),
                Grouping.sorted(side.findings().toList(), Finding::severity).entrySet().stream()
                        .map(own -> new FindingGroup(
                                id + "-" + own.getKey(),
                                own.getValue().stream().map(sources::remark).toList()))
                        .toList(),
                faults);
    }

    private static String resource(String name) {
        return Templates.text(HtmlReport.class, name);
    }

    /** It lies outside this module, where only a class loader looks. */
    private static String chartLibrary() throws IOException {
        URL library = HtmlReport.class.getClassLoader().getResource(ECHARTS);
        return IOUtils.toString(
                requireNonNull(library, "charts of times need org.webjars.npm:echarts on the class path"), UTF_8);
    }
}
