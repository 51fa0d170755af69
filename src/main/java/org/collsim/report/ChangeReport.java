package org.collsim.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.collsim.io.text.Sizes;
import org.collsim.score.ScoreChange.CellChange;
import org.collsim.timings.TimedCell;

/** Cells under two rule files, with both times. */
final class ChangeReport {
    private ChangeReport() {}

    /** @param joined whether neighbouring sizes with the same change share a row, with the geometric means of their times */
    static TextTable table(List<CellChange> changes, boolean joined) {
        TextTable table = emptyTable("collective", "ratio");
        for (List<CellChange> run :
                joined ? runs(changes) : changes.stream().map(List::of).toList()) {
            CellChange first = run.getFirst();
            long last = run.getLast().cell().bytes();
            table.add(
                    first.cell().collective(),
                    first.cell().ranks(),
                    Sizes.format(first.cell().bytes()) + (run.size() == 1 ? "" : " to " + Sizes.format(last)),
                    ScoreReport.selected(first.before()),
                    Figures.rounded(
                            Figures.geometricMean(run, each -> each.before().micros()), 1),
                    ScoreReport.selected(first.after()),
                    Figures.rounded(
                            Figures.geometricMean(run, each -> each.after().micros()), 1),
                    Figures.ratio(Figures.geometricMean(run, CellChange::ratio)));
        }
        return table;
    }

    static TextTable emptyTable(String firstColumn, String lastColumn) {
        return new TextTable(firstColumn, "ranks", "size", "before", "us", "after", "us", lastColumn);
    }

    private static List<String> words(CellChange change) {
        return List.of(ScoreReport.selected(change.before()), ScoreReport.selected(change.after()));
    }

    static Record view(CellChange change) {
        record ChangedCell(Record keyFields, Record before, Record after, double ratio) {}
        return new ChangedCell(
                ScoreReport.key(change.cell()),
                ScoreReport.cost(change.before()),
                ScoreReport.cost(change.after()),
                change.ratio());
    }

    private static List<List<CellChange>> runs(List<CellChange> changes) {
        List<List<CellChange>> runs = new ArrayList<>();
        Map<List<Object>, List<CellChange>> open = new HashMap<>();
        for (CellChange change : changes) {
            TimedCell cell = change.cell();
            List<Object> sweep = List.of(cell.collective(), cell.ranks(), cell.conditions());
            List<CellChange> run = open.get(sweep);
            if (run == null || !words(run.getFirst()).equals(words(change))) {
                run = new ArrayList<>();
                open.put(sweep, run);
                runs.add(run);
            }
            run.add(change);
        }
        runs.removeIf(run -> !run.getFirst().isChanged());
        return runs;
    }
}
