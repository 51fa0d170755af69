package org.collsim.report.html;

import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.report.Figures;
import org.collsim.report.chart.SizeChart;
import org.collsim.report.chart.SizeChart.Comparison;
import org.collsim.report.html.Drawing.Bar;
import org.collsim.report.html.Drawing.Detail;
import org.collsim.report.html.Drawing.Scale;
import org.collsim.report.html.Drawing.Strip;
import org.collsim.report.html.Drawing.Swatch;
import org.collsim.select.Configuration;

/**
 * Draws how much slower than the fastest algorithm the selected one is, by ranks and size.
 *
 * @param side 0 or 1
 */
record HeatDrawer(int side, Collective collective, List<SizeChart> sweeps, boolean predicted) {
    private static final double[] GRADE_ENDS = {1.05, 1.25, 2, 4};
    private static final List<Swatch> KEYS = List.of(
            new Swatch("g0", "within 5% of the fastest"),
            new Swatch("g1", "under 1.25\u00d7 its time"),
            new Swatch("g2", "under 2\u00d7"),
            new Swatch("g3", "under 4\u00d7"),
            new Swatch("g4", "4\u00d7 or more"),
            new Swatch("fails", "fails"),
            new Swatch("unknown", "not timed"));

    /** Empty if nothing was compared. */
    Optional<Drawing> draw(String title, String axis, Configuration configuration, Sources sources) {
        List<Integer> rows = IntStream.range(0, sweeps.size())
                .filter(row -> !cells(row).isEmpty())
                .boxed()
                .toList();
        DoubleSummaryStatistics edges = rows.stream()
                .flatMapToDouble(row -> IntStream.of(0, cells(row).size()).mapToDouble(at -> edge(cells(row), at)))
                .summaryStatistics();
        Scale scale = new Scale(edges.getMin(), edges.getMax());
        List<Strip> strips = Drawing.limited(rows.stream().map(row -> strip(row, scale, configuration, sources)));
        return Optional.of(new Drawing(
                        "heat",
                        title,
                        axis,
                        scale,
                        strips,
                        KEYS,
                        Drawing.leftOut(rows.size() - strips.size()),
                        List.of()))
                .filter(drawing -> !rows.isEmpty());
    }

    List<Comparison> cells(int row) {
        return sweeps.get(row).verdicts().stream()
                .filter(cell -> cell.predicted() == predicted)
                .toList();
    }

    String id(int row, Comparison cell) {
        return collective + "-" + side + (predicted ? "p" : "m") + row + "-" + cell.bytes();
    }

    String place(int row, Comparison cell) {
        return sweeps.get(row).label() + (collective == BARRIER ? "" : ", " + Sizes.format(cell.bytes()));
    }

    static String basis(boolean predicted) {
        return predicted ? "predicted" : "measured";
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 10 ? "%.2f\u00d7" : "%.1f\u00d7", ratio);
    }

    /** Such as {@code 1.20x slower}, for a time over another. */
    static String change(double ratio) {
        return Math.abs(ratio - 1) < 0.005
                ? "the same"
                : ratio > 1 ? times(ratio) + " slower" : times(1 / ratio) + " faster";
    }

    private Strip strip(int row, Scale scale, Configuration configuration, Sources sources) {
        List<Comparison> cells = cells(row);
        List<Bar> bars = new ArrayList<>();
        for (Comparison cell : cells) {
            double slowDown = cell.slowDown();
            long grade =
                    Arrays.stream(GRADE_ENDS).filter(end -> slowDown >= end).count();
            String figure = grade == 0 ? "" : "" + Figures.rounded(slowDown, slowDown < 9.95 ? 1 : 0);
            String cost =
                    cell.fails() ? "fails" : slowDown == 0 ? "has no time" : times(slowDown) + " the fastest time";
            String file = cell.line() > 0 ? Sources.tunedFile(configuration) : Sources.hanFile(configuration);
            int line = cell.line() > 0 ? cell.line() : cell.hanLine();
            bars.add(new Bar(
                    id(row, cell),
                    id(row, cell),
                    sources.anchor(file, line),
                    cell.fails() ? "fails" : slowDown == 0 ? "unknown" : "g" + grade,
                    scale.extent(edge(cells, bars.size()), edge(cells, bars.size() + 1)),
                    figure,
                    "",
                    List.of(
                            new Detail("where", place(row, cell)),
                            new Detail("what", cost + " (" + basis(predicted) + ")"),
                            new Detail("", "selected: " + cell.selected()),
                            new Detail("", line == 0 ? "no rule selects it" : "by the rule on line " + line + ":"),
                            new Detail("quote", line == 0 ? "" : sources.quote(file, line)),
                            new Detail("", "fastest: " + cell.fastest()),
                            new Detail("", cell.loss() == 0 ? "" : "against no file: " + change(cell.loss())))));
        }
        return new Strip("", sweeps.get(row).label(), "", bars);
    }

    /** The left edge of a cell: halfway to its neighbour, since rows need not have been timed at the same sizes. */
    private static double edge(List<Comparison> cells, int at) {
        if (cells.size() == 1) {
            return place(cells.getFirst()) + 2 * at - 1;
        }
        int right = Math.clamp(at, 1, cells.size() - 1);
        double step = place(cells.get(right)) - place(cells.get(right - 1));
        return place(cells.get(right)) + step * (at - right - 0.5);
    }

    private static double place(Comparison cell) {
        return cell.bytes() == 0 ? -1 : Scale.doublings((double) cell.bytes());
    }
}
