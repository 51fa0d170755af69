package org.collsim.report;

import java.util.List;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.DecisionMap.Failure;
import org.collsim.check.map.DecisionMap.Row;
import org.collsim.check.map.DecisionMap.Span;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;

/**
 * Decision maps, drawn or listed.
 *
 * @param list whether to give every span with its exact sizes instead of the drawing
 * @param all whether to draw the collectives that nothing is set for too, and han's sub-calls of more than a few
 */
public record MapReport(Configuration configuration, List<DecisionMap> maps, boolean list, boolean all, boolean colour)
        implements Report {
    private static final int FEW_MAPS = 3;

    @Override
    public String verdict() {
        for (DecisionMap map : maps) {
            for (Row row : map.rows()) {
                for (Span span : row.spans()) {
                    if (span.failure().filter(Failure::counts).isPresent()) {
                        return "Some calls fail: "
                                + Verdicts.failure(
                                        Call.of(
                                                        map.collective(),
                                                        (int) row.ranks().min(),
                                                        0,
                                                        0)
                                                .withLayout(row.layout()),
                                        span.failure().get().outcomes())
                                + ".";
                    }
                }
            }
        }
        long tuned = maps.stream().filter(DecisionMap::isTuned).count();
        return (configuration.whyIgnored().isPresent()
                        ? "Open MPI ignores your rules"
                        : tuned == 0
                                ? "Open MPI's defaults decide every call"
                                : "Your settings decide calls of " + Words.count(tuned, "collective"))
                + (maps.stream().anyMatch(DecisionMap::hasUnknown)
                        ? ", and how some calls end is unknown."
                        : ", and no call of ordinary size on the map fails.");
    }

    @Override
    public void details(TextPage out) {
        List<DecisionMap> notable =
                maps.stream().filter(map -> map.isTuned() || map.fails()).toList();
        List<DecisionMap> shown = all || list || notable.isEmpty() || maps.size() <= FEW_MAPS ? maps : notable;
        boolean withSubCalls = all || shown.size() <= FEW_MAPS;
        out.line("Map of " + SelectionWords.heading(configuration));
        out.write(configuration.layout().isKnown() ? "Layout: " + configuration.layout() + "\n" : "");
        out.write(list ? "" : MapText.KEY);
        if (shown.stream().anyMatch(map -> map.rows().stream().anyMatch(Row::sample))) {
            out.write("The ranks between a row with ~ and the next may differ; --ranks draws any number.\n");
        }
        MapText text = new MapText(out, configuration.release(), colour, MapText.doublings(shown));
        for (DecisionMap map : shown) {
            out.write("\n" + map.collective() + (MapText.axisWords(map).isEmpty() ? "" : ", " + MapText.axisWords(map))
                    + "\n");
            if (list) {
                text.list(map);
                continue;
            }
            text.draw(map);
            if (withSubCalls) {
                map.subMaps().forEach((name, sub) -> {
                    out.write("\n" + map.collective() + " by han calls " + name + "\n");
                    text.draw(sub);
                });
            }
        }
        out.write(shown.size() < maps.size() ? "\nThe other collectives keep their defaults; --all draws them.\n" : "");
        out.write(
                withSubCalls
                                || list
                                || shown.stream()
                                        .flatMap(DecisionMap::spans)
                                        .allMatch(span -> span.subCalls().isEmpty())
                        ? ""
                        : "\n--all also draws what han's sub-calls select.\n");
        out.write("\n");
        SelectionWords.caveats(configuration).forEach(out::note);
        out.write(
                "Calls of 2 GiB or more over all ranks may overflow, which is not always drawn; ask explain or check.\n");
    }

    @Override
    public Record view() {
        return MapJson.of(configuration, maps);
    }
}
