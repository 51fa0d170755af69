package org.collsim.report.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.compare.Diff;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.report.DiffReport;
import org.collsim.report.MapText;
import org.collsim.report.chart.SizeChart;
import org.collsim.report.html.Drawing.Scale;
import org.collsim.report.html.Sources.Excerpt;
import org.collsim.select.MessageSize;

/**
 * One collective's section.
 *
 * @param status error, warning or empty
 * @param tuned whether a rule or a parameter decides anything
 * @param maps one for each side
 * @param remedy the options that give the calls that han takes back to tuned; or empty
 * @param sweeps the labels of its charts of time against size
 */
record CollectivePage(
        Collective name,
        String lookup,
        String status,
        boolean tuned,
        List<Drawing> maps,
        List<String> sweeps,
        List<Drawing> heats,
        String timeNote,
        List<Excerpt> excerpts,
        String changeCount,
        List<DifferenceRow> changes,
        boolean moreChanges,
        String remedy) {
    private static final int MAX_DIFFERENCES = 400;

    record DifferenceRow(String ranks, String calls, List<Phrase> was, List<Phrase> is) {}

    /** @param index of the collective, in the scope */
    static CollectivePage of(int index, List<Reported> sides, Diff diff, String remedy, Sources sources) {
        Reported first = sides.getFirst();
        Collective collective = first.maps().get(index).collective();
        List<DecisionMap> decisions =
                sides.stream().map(side -> side.maps().get(index)).toList();
        Scale scale = new Scale(0, 1 + MapText.doublings(decisions));
        List<Drawing> maps = new ArrayList<>();
        List<Drawing> heats = new ArrayList<>();
        for (int i = 0; i < sides.size(); i++) {
            Reported side = sides.get(i);
            String whose = sides.size() == 1 ? "" : " with " + side.title();
            maps.add(new MapDrawer(side.configuration(), sources, scale, decisions.get(i))
                    .draw("What is selected" + whose));
            for (boolean predicted : List.of(false, true)) {
                new HeatDrawer(i, collective, side.times().of(collective), predicted)
                        .draw(
                                "Slow-down" + whose + ", " + HeatDrawer.basis(predicted),
                                MapText.axisWords(decisions.get(i)),
                                side.configuration(),
                                sources)
                        .ifPresent(heats::add);
            }
        }
        List<Excerpt> excerpts = sources.excerpts(Optional.of(collective));
        Stream<String> statuses = Stream.concat(
                decisions.stream().filter(DecisionMap::fails).map(map -> "error"),
                excerpts.stream().map(Excerpt::worst).filter(worst -> !worst.isEmpty()));
        List<Difference> differences = diff.of(collective);
        boolean cutShort = diff.cutShort().contains(collective);
        List<DifferenceRow> changes = differences.stream()
                .limit(MAX_DIFFERENCES)
                .map(each -> new DifferenceRow(
                        DiffReport.ranks(each.region().ranks()),
                        DiffReport.calls(each),
                        sources.selection(diff.before(), each.before()),
                        sources.selection(diff.after(), each.after())))
                .toList();
        return new CollectivePage(
                collective,
                MessageSize.forRules(first.configuration().release(), collective)
                        .toString(),
                statuses.sorted().findFirst().orElse(""),
                decisions.stream().anyMatch(DecisionMap::isTuned),
                maps,
                first.times().of(collective).stream().map(SizeChart::label).toList(),
                heats,
                first.times().note(collective),
                excerpts,
                differences.isEmpty() && !cutShort
                        ? ""
                        : cutShort
                                ? "more ranges than are listed"
                                : Words.count(differences.size(), "range") + " of ranks and sizes",
                changes,
                cutShort || differences.size() > changes.size(),
                remedy);
    }
}
