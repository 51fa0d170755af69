package org.collsim.report.html;

import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.text.Json;
import org.collsim.report.MapText;
import org.collsim.report.chart.SizeChart;
import org.collsim.report.chart.SizeChart.Comparison;
import org.collsim.report.chart.SizeChart.TimePoint;

/** What the page's script needs for the charts of time against size. */
final class ChartData {
    private record SweepView(String metric, String axis, Stream<CurveView> curves, List<Picks> picks) {}

    private record CurveView(String name, String colour, boolean predicted, List<TimePoint> points) {}

    /** What one side selects. */
    private record Picks(String name, List<Comparison> verdicts) {}

    private ChartData() {}

    /** The sweeps of each collective, as the text of a script element. */
    static String json(List<Reported> sides) throws IOException {
        record PageData(Map<?, ?> collectiveFields) {}
        Reported first = sides.getFirst();
        Map<?, ?> sweeps = Json.object(
                first.maps(),
                DecisionMap::collective,
                map -> first.times().of(map.collective()).stream().map(sweep -> view(map, sweep, sides)));
        StringWriter text = new StringWriter();
        Json.writeCamelCase(text, new PageData(sweeps), false);
        // Without a "<", nothing in the data can end its script element or open a comment.
        return text.toString().strip().replace("<", "\\u003c");
    }

    private static SweepView view(DecisionMap map, SizeChart sweep, List<Reported> sides) {
        List<Picks> picks = new ArrayList<>();
        for (int i = 0; i < sides.size(); i++) {
            String name = sides.size() == 1 ? "selected" : "selected by the " + (i == 0 ? "first" : "second");
            sides.get(i).times().of(map.collective()).stream()
                    .filter(own -> own.label().equals(sweep.label()))
                    .forEach(own -> picks.add(new Picks(name, own.verdicts())));
        }
        Stream<CurveView> curves = sweep.curves().stream()
                .map(curve ->
                        new CurveView(curve.name(), Palette.of(curve.algorithm()), curve.predicted(), curve.points()));
        return new SweepView(sweep.metric(), MapText.axisWords(map), curves, picks);
    }
}
