package org.collsim.report.html;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static org.collsim.report.html.HeatDrawer.change;
import static org.collsim.report.html.HeatDrawer.times;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.collsim.mpi.Collective;
import org.collsim.report.chart.SizeChart.Comparison;
import org.collsim.report.chart.SizeCharts;
import org.collsim.report.chart.SizeCharts.SlowDowns;

/**
 * The overview of one side's times: what each collective gains or loses, and the worst cells. They are the measured
 * ones if there are any.
 *
 * @param hasFile whether there is a file to leave out
 */
record Gains(String title, String basis, boolean hasFile, List<GainRow> gainRows, List<WorstCell> worstCells) {
    private static final int WORST_CELLS = 10;

    /**
     * @param kind gain, loss or neither
     * @param percent the length of its bar, which is full at a factor of 2
     * @param caveat the cells that have no time of their own
     */
    record GainRow(
            Phrase collective,
            long cells,
            String untuned,
            String tuned,
            String change,
            String kind,
            long percent,
            String caveat,
            Phrase worstLoss) {}

    record WorstCell(Phrase place, String slowDown, String change, String selected, String fastest) {}

    private record PlacedCell(HeatDrawer heat, int row, Comparison cell) {}

    /** @param drawn tells the ids of the cells that are on the page */
    static Optional<Gains> of(Reported side, int index, List<Collective> collectives, Predicate<String> drawn) {
        SizeCharts times = side.times();
        boolean predicted = times.cost(collectives, false).isEmpty();
        List<GainRow> rows = new ArrayList<>();
        List<PlacedCell> worstOfRows = new ArrayList<>();
        Comparator<PlacedCell> badness =
                comparing((PlacedCell each) -> each.cell.fails()).thenComparingDouble(each -> each.cell.slowDown());
        for (Collective collective : collectives) {
            HeatDrawer heat = new HeatDrawer(index, collective, times.of(collective), predicted);
            List<PlacedCell> own = new ArrayList<>();
            for (int row : IntStream.range(0, heat.sweeps().size()).toArray()) {
                List<PlacedCell> cells = heat.cells(row).stream()
                        .map(cell -> new PlacedCell(heat, row, cell))
                        .toList();
                cells.stream().max(badness).ifPresent(worstOfRows::add);
                own.addAll(cells);
            }
            times.cost(List.of(collective), predicted)
                    .ifPresent(cost -> rows.add(row(new Phrase("" + collective, "" + collective), cost, own, drawn)));
        }
        List<WorstCell> worst = worstOfRows.stream()
                .filter(each -> each.cell.fails() || each.cell.slowDown() >= 1.05)
                .sorted(badness.reversed())
                .limit(WORST_CELLS)
                .map(each -> new WorstCell(
                        link(each, each.heat.collective() + ", ", drawn),
                        each.cell.fails() ? "fails" : times(each.cell.slowDown()),
                        each.cell.loss() == 0 ? "" : change(each.cell.loss()),
                        each.cell.selected(),
                        each.cell.fastest()))
                .toList();
        return times.cost(collectives, predicted).map(cost -> {
            rows.add(row(Phrase.plain("all"), cost, List.of(), drawn));
            return new Gains(side.title(), HeatDrawer.basis(predicted), times.hasFile(), rows, worst);
        });
    }

    private static GainRow row(Phrase name, SlowDowns cost, List<PlacedCell> cells, Predicate<String> drawn) {
        if (cost.cells() == 0) {
            return new GainRow(name, 0, "", "", "unknown", "", 0, cost.caveat(), Phrase.plain(""));
        }
        double loss = cost.slowDown() / cost.untunedSlowDown();
        Phrase worstLoss = cells.stream()
                .filter(each -> each.cell.loss() >= 1.05)
                .max(comparingDouble(each -> each.cell.loss()))
                .map(each -> link(each, times(each.cell.loss()) + " at ", drawn))
                .orElse(Phrase.plain(""));
        return new GainRow(
                name,
                cost.cells(),
                times(cost.untunedSlowDown()),
                times(cost.slowDown()),
                change(loss),
                loss > 1 ? "loss" : "gain",
                Math.min(100, Math.round(100 * Math.abs(Math.log(loss)) / Math.log(2))),
                cost.caveat(),
                worstLoss);
    }

    private static Phrase link(PlacedCell each, String before, Predicate<String> drawn) {
        String id = each.heat.id(each.row, each.cell);
        return new Phrase(
                before + each.heat.place(each.row, each.cell), drawn.test(id) ? id : "" + each.heat.collective());
    }
}
