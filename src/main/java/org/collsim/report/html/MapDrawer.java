package org.collsim.report.html;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.check.map.DecisionMap.SubSelection;
import org.collsim.check.map.Source;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.report.MapText;
import org.collsim.report.SelectionWords;
import org.collsim.report.chart.Names;
import org.collsim.report.html.Drawing.Bar;
import org.collsim.report.html.Drawing.Detail;
import org.collsim.report.html.Drawing.Scale;
import org.collsim.report.html.Drawing.Strip;
import org.collsim.report.html.Drawing.Swatch;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Origin;
import org.collsim.select.RegionWords;
import org.collsim.select.Selection;

/** Draws one decision map. */
final class MapDrawer {
    /** In a row with more spans than this, those that are too narrow to point at share a bar. */
    private static final int MOST_SPANS = 100;

    private static final List<String> TROUBLES = List.of("", "risk", "unknown", "fails");
    private static final List<Swatch> MARKS = List.of(
            new Swatch("set", "a rule or a parameter"),
            new Swatch("default", "the default: Open MPI's built-in choice"),
            new Swatch("several", "several narrow ranges"),
            new Swatch("fails", "fails"),
            new Swatch("risk", "fails if non-commutative"),
            new Swatch("unknown", "how it ends is unknown"));

    private record FileLine(String file, int number) {}

    private final Configuration configuration;
    private final Release release;
    private final Sources sources;
    private final Scale scale;
    private final DecisionMap map;
    private final Set<Swatch> algorithms = new TreeSet<>(comparing(Swatch::text));
    private final Set<String> looks = new TreeSet<>();

    MapDrawer(Configuration configuration, Sources sources, Scale scale, DecisionMap map) {
        this.configuration = configuration;
        this.sources = sources;
        this.scale = scale;
        this.map = map;
        release = configuration.release();
    }

    Drawing draw(String title) {
        List<Strip> strips =
                Drawing.limited(IntStream.range(0, map.rows().size()).mapToObj(this::strip));
        List<Swatch> keys = new ArrayList<>(algorithms);
        MARKS.stream().filter(key -> looks.contains(key.look())).forEach(keys::add);
        List<String> remarks = new ArrayList<>(Drawing.leftOut(map.rows().size() - strips.size()));
        if (map.rows().stream().anyMatch(Row::sample)) {
            remarks.add("~ The numbers of ranks between this row and the next may differ.");
        }
        List<Drawing> branches = map.subMaps().entrySet().stream()
                .map(sub -> new MapDrawer(configuration, sources, scale, sub.getValue()).draw(sub.getKey()))
                .toList();
        return new Drawing("map", title, MapText.axisWords(map), scale, strips, keys, remarks, branches);
    }

    private Strip strip(int index) {
        Row row = map.rows().get(index);
        List<Span> spans = row.spans();
        double narrowest = spans.size() > MOST_SPANS ? scale.to() / MOST_SPANS : -1;
        List<Bar> bars = new ArrayList<>();
        for (int first = 0, after; first < spans.size(); first = after) {
            after = first + 1;
            double start = start(spans.get(first));
            while (after < spans.size() && end(spans.get(after)) - start <= narrowest) {
                after++;
            }
            bars.add(bar(row, spans.subList(first, after)));
        }
        return new Strip(heading(index), MapText.ranks(row), row.nodes().max() == 1 ? "" : MapText.nodes(row), bars);
    }

    /** One span stands for all, and a failure is never hidden. */
    private Bar bar(Row row, List<Span> spans) {
        Span first = spans.getFirst();
        Span last = spans.getLast();
        Span span = spans.stream().max(comparingInt(MapDrawer::gravity)).orElseThrow();
        Selection selection = span.selection();
        String name = Names.algorithm(SelectionWords.name(release, selection));
        String mark = selection
                .atBest()
                .tunedChoice()
                .map(choice -> "" + choice.algorithm().id())
                .orElse("");
        String colour = Palette.of(selection.atBest().algorithm().orElse(null));
        algorithms.add(new Swatch(colour, (mark + " " + name).strip()));

        String failure = TROUBLES.get(gravity(span));
        List<Source> deciding = Stream.concat(
                        Stream.of(span.source()), span.subCalls().stream().map(SubSelection::source))
                .toList();
        List<String> look = List.of(
                deciding.stream().anyMatch(Source::isSet) ? "set" : "default",
                spans.size() > 1 ? "several" : colour,
                failure,
                start(first) < end(last) || span.failure().isPresent() ? "" : "placeless");
        looks.addAll(look);

        String sizes =
                RegionWords.bytes(new Interval(first.bytes().min(), last.bytes().max()));
        Stream<String> where = Stream.of(
                RegionWords.ranks(row.ranks()),
                MapText.nodes(row),
                MapText.axisWords(map).isEmpty() ? "" : sizes);
        List<Detail> details = new ArrayList<>();
        details.add(new Detail("where", where.filter(part -> !part.isEmpty()).collect(joining(", "))));
        if (spans.size() > 1) {
            details.add(new Detail(
                    "",
                    spans.size() + " ranges; from " + Sizes.format(span.bytes().min()) + ":"));
        }
        details.add(new Detail("what", Names.algorithm(selection.describe(release))));
        details.add(new Detail("", reason(selection)));
        lines(span.source()).forEach(line -> details.add(new Detail("quote", sources.quote(line.file, line.number))));
        for (SubSelection sub : span.subCalls()) {
            details.add(new Detail("branch", sub.name() + ": " + SelectionWords.describe(release, sub)));
        }
        details.add(new Detail(failure, MapText.failure(span)));
        return new Bar(
                "",
                deciding.stream()
                        .flatMap(this::lines)
                        .findFirst()
                        .map(line -> sources.anchor(line.file, line.number))
                        .orElse(""),
                "",
                String.join(" ", look).strip(),
                scale.extent(start(first), end(last)),
                mark,
                name + (failure.equals("fails") ? " fails" : ""),
                details);
    }

    private Stream<FileLine> lines(Source source) {
        return Stream.of(
                        new FileLine(Sources.tunedFile(configuration), source.firstLine()),
                        new FileLine(Sources.hanFile(configuration), source.hanLine()))
                .filter(line -> line.number > 0);
    }

    /** What the rows from this one on have in common, if the rows are not all alike in that. */
    private String heading(int index) {
        List<Row> rows = map.rows();
        String own = nodeWords(rows.get(index));
        return own.equals(nodeWords(rows.get((index == 0 ? rows.size() : index) - 1))) ? "" : own;
    }

    private static String nodeWords(Row row) {
        return switch (row.fill()) {
            case ANY -> row.nodes().max() == 1 ? "On one node" : "Across nodes";
            case EVEN -> "Across nodes that all hold the same number of ranks";
            case UNEVEN -> "Across nodes that do not all hold the same number of ranks";
        };
    }

    private String reason(Selection selection) {
        Origin origin = selection.atBest().decidedBy().orElse(null);
        if (origin instanceof Origin.Fixed fixed) {
            return "by default" + (fixed.row().equals("default") ? "" : " (" + fixed.row() + ")");
        }
        return Words.printable(origin == null ? selection.reason() : origin.describe(configuration));
    }

    private static int gravity(Span span) {
        return span.failure()
                .map(failure -> failure.isKnown() ? 3 : 2)
                .orElse(span.risk().isPresent() ? 1 : 0);
    }

    private double start(Span span) {
        return Math.min(scale.to(), Scale.doublings((double) span.bytes().min()));
    }

    private double end(Span span) {
        return Math.min(scale.to(), Scale.doublings(span.bytes().max() + 1.0));
    }
}
