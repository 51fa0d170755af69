package org.collsim.report.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.report.MapText;
import org.collsim.report.SelectionWords;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.RegionWords;
import org.collsim.select.Selection;
import org.collsim.tune.chart.SizeChart;

/** What the page's script draws, with all wording done here. */
final class ChartData {
    /** No row is begun beyond this many bars of one map, which is more than a screen has room for. */
    private static final int MAX_SPANS = 5000;

    private record Drawing(String axis, List<BarRow> rows, int rowsLeftOut) {}

    private record BarRow(String label, String ranks, Stream<Bar> spans) {}

    private record Bar(
            long min,
            long max,
            String sizes,
            int id,
            String name,
            String selected,
            String reason,
            Optional<Boolean> set,
            Optional<Quote> quoteFields,
            Optional<String> failure,
            Optional<String> risk) {}

    private record Quote(int line, String source) {}

    private record SweepView(String label, String metric, Stream<CurveView> curves, List<?> verdicts) {}

    private record CurveView(String name, int id, boolean predicted, Stream<List<Double>> points) {}

    private ChartData() {}

    static Record map(Configuration configuration, DecisionMap map) {
        List<BarRow> rows = new ArrayList<>();
        for (int spans = 0; rows.size() < map.rows().size() && spans < MAX_SPANS; ) {
            DecisionMap.Row row = map.rows().get(rows.size());
            spans += row.spans().size();
            Stream<Bar> bars = row.spans().stream().map(span -> bar(configuration, span));
            rows.add(new BarRow(MapText.ranks(row), RegionWords.ranks(row.ranks()), bars));
        }
        return new Drawing(MapText.axisWords(map), rows, map.rows().size() - rows.size());
    }

    static Record sweep(SizeChart sweep) {
        return new SweepView(
                sweep.label(), sweep.metric(), sweep.curves().stream().map(ChartData::curve), sweep.verdicts());
    }

    private static CurveView curve(SizeChart.TimeCurve curve) {
        Stream<List<Double>> points = curve.points().stream().map(at -> List.of((double) at.bytes(), at.micros()));
        return new CurveView(curve.name(), curve.id(), curve.predicted(), points);
    }

    private static Bar bar(Configuration configuration, DecisionMap.Span span) {
        Selection selection = span.selection();
        Optional<Quote> quote = Optional.empty();
        if (selection.decidedBy().orElse(null) instanceof Origin.FromRule rule) {
            RuleText text = configuration.rules().orElseThrow().text();
            int line = span.source().firstLine();
            quote = Optional.of(
                    new Quote(line, SourceListing.excerpt(text, rule.rule().offset(), text.lineEnd(line))));
        }
        return new Bar(
                span.bytes().min(),
                span.bytes().max(),
                RegionWords.bytes(span.bytes()),
                selection.tunedChoice().map(choice -> choice.algorithm().id()).orElse(0),
                SelectionWords.name(configuration.release(), selection),
                selection.describe(configuration.release()),
                reason(span),
                Json.when(span.source().isRule() || span.source().forced(), true),
                quote,
                span.failure().map(any -> MapText.trouble(span)),
                span.risk().map(any -> MapText.trouble(span)));
    }

    private static String reason(DecisionMap.Span span) {
        Origin origin = span.selection().decidedBy().orElse(null);
        if (origin instanceof Origin.Forced forced) {
            return Words.printable("Forced by " + forced.setting().name() + " ("
                    + forced.setting().place() + ")");
        }
        if (origin instanceof Origin.Fixed fixed) {
            return "Open MPI's default, in the row for " + fixed.row();
        }
        if (span.selection() instanceof Selection.Elsewhere other) {
            return "Not tuned's call: " + other.reason();
        }
        return origin == null ? "" : "The rule on " + span.source();
    }
}
