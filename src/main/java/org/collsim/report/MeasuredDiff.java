package org.collsim.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.collsim.check.compare.Diff;
import org.collsim.estimate.Scorer;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.score.Score.CellScore;
import org.collsim.score.ScoreChange;
import org.collsim.score.ScoreChange.CellChange;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.jspecify.annotations.Nullable;

/**
 * The measured times of both sides of a comparison.
 *
 * @param changes the cells in its scope that the two treat differently
 * @param cells how many are in its scope
 */
public record MeasuredDiff(List<TimedChange> changes, int cells) {
    /** A cell; a time is null if that side fails or was not timed. */
    record TimedChange(
            Collective collective,
            int ranks,
            long bytes,
            Timed before,
            Timed after,
            @Nullable BigDecimal ratio) {}

    record Timed(String description, @Nullable Double medianUs, boolean fails) {
        Object shown() {
            return fails ? "fails" : medianUs == null ? "not timed" : Figures.rounded(medianUs, 2);
        }
    }

    public static MeasuredDiff of(Diff diff, Measurements timings) {
        List<CellChange> cells =
                ScoreChange.between(Scorer.score(diff.before(), timings), Scorer.score(diff.after(), timings))
                        .cells()
                        .stream()
                        .filter(each -> diff.scope()
                                .contains(each.cell().collective(), each.cell().ranks()))
                        .toList();
        boolean oneRelease = diff.before().release().equals(diff.after().release());
        TimingLookup before = new TimingLookup(diff.before());
        TimingLookup after = new TimingLookup(diff.after());
        return new MeasuredDiff(
                cells.stream()
                        .filter(CellChange::isChanged)
                        .map(each -> {
                            TimedCell cell = each.cell();
                            Timed was = timed(each.before(), oneRelease || isNamed(before, cell));
                            Timed is = timed(each.after(), oneRelease || isNamed(after, cell));
                            return new TimedChange(
                                    cell.collective(),
                                    cell.ranks(),
                                    cell.bytes(),
                                    was,
                                    is,
                                    was.medianUs == null || is.medianUs == null
                                            ? null
                                            : Figures.ratio(is.medianUs / was.medianUs));
                        })
                        .toList(),
                cells.size());
    }

    /** The runs of the default speak for one release, and timings do not say which; a run of a named algorithm speaks for both. */
    private static boolean isNamed(TimingLookup side, TimedCell cell) {
        return side.select(cell.call())
                .hanChoice()
                .map(TimedChoice::of)
                .map(choice -> cell.times().get(choice) != null)
                .orElseGet(() -> side.picked(cell, cell.call()).isPresent());
    }

    private static Timed timed(CellScore score, boolean trusted) {
        return new Timed(
                score.selected(),
                trusted && score.status() == CellScore.Status.TIMED ? score.micros() : null,
                score.status() == CellScore.Status.FAILS);
    }

    String text() {
        TextTable table = ChangeReport.emptyTable("measured", "x before");
        List<BigDecimal> ratios = new ArrayList<>();
        for (TimedChange each : changes) {
            table.add(
                    each.collective,
                    each.ranks,
                    Sizes.format(each.bytes),
                    each.before.description,
                    each.before.shown(),
                    each.after.description,
                    each.after.shown(),
                    each.ratio == null ? "-" : each.ratio);
            Optional.ofNullable(each.ratio).ifPresent(ratios::add);
        }
        return (changes.isEmpty() ? "" : "\n" + table) + "\nOf " + Words.count(cells, "measured cell") + ", "
                + changes.size() + " get something else"
                + (ratios.isEmpty()
                        ? ""
                        : "; where both were timed, after over before is from " + Collections.min(ratios) + " to "
                                + Collections.max(ratios))
                + ".\n";
    }
}
