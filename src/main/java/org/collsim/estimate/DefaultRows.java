package org.collsim.estimate;

import java.util.List;
import java.util.Optional;
import org.collsim.check.compare.Diff;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/**
 * Whether the rows of algorithm 0 may stand in where the algorithm that the release picks was not timed. They may not
 * if they come from another release's fixed decision.
 *
 * @param untouched selects as the runs of the default did
 * @param lackHan whether they show tuned's own times where this release runs han
 */
public record DefaultRows(TimingLookup untouched, boolean areForeign, boolean lackHan) {
    /** Noise rarely puts two timings of one algorithm this far apart while a third candidate matches. */
    private static final double APART = Math.log(1.3);

    private static final double MATCHING = Math.log(1.05);

    /** The rows are foreign if more than one cell in this many looks like another algorithm. */
    private static final int ONE_IN = 15;

    public static DefaultRows judge(Configuration configuration, List<TimedCell> measured) {
        Configuration plain = Diff.baseline(configuration);
        if (configuration.hanIsOn() && !plain.hanIsOn()) {
            // Whoever switches han on does so in the campaign too; if not, the rows show it below.
            plain = plain.with(HanParameters.PREFIX + "priority", "100");
        }
        TimingLookup untouched = new TimingLookup(plain);
        TimingLookup withoutHan = new TimingLookup(plain.withoutHan());
        int compared = 0;
        int foreign = 0;
        int likeTunedLessUnlike = 0;
        for (TimedCell cell : measured) {
            Call call = cell.call();
            Optional<TimedChoice> picked = withoutHan.picked(cell, call);
            if (picked.isEmpty() || !cell.times().containsKey(TimedChoice.DEFAULT)) {
                continue;
            }
            if (TimingLookup.isHans(untouched.select(call))) {
                likeTunedLessUnlike += distance(cell, picked.get()) < MATCHING ? 1 : -1;
            } else {
                compared++;
                boolean apart = distance(cell, picked.get()) > APART
                        && !cell.timesOf(picked.get()).overlaps(cell.timesOf(TimedChoice.DEFAULT));
                foreign += apart && hasMatch(cell) ? 1 : 0;
            }
        }
        return new DefaultRows(untouched, foreign * ONE_IN > compared, likeTunedLessUnlike > 0);
    }

    /** The cell's rows of algorithm 0, if they tell what the untouched release costs, be that tuned or han. */
    public Optional<TimedChoice> trusted(TimedCell cell) {
        return areForeign || (lackHan && isHans(cell)) ? Optional.empty() : TimingLookup.defaultRows(cell);
    }

    /** The timing of what a configuration selects: its own, or else the trusted rows of algorithm 0 if those ran it. */
    public Optional<TimedChoice> timed(TimingLookup lookup, TimedCell cell, Call call) {
        return lookup.picked(cell, call).or(() -> ran(lookup.select(call), call) ? trusted(cell) : Optional.empty());
    }

    /** Whether the call goes where it went in the runs of the default. */
    public boolean ran(Selection selection, Call call) {
        Selection usual = untouched.select(call);
        Optional<TimedChoice> named = TimingLookup.named(selection);
        Optional<TimedChoice> usualNamed = TimingLookup.named(usual);
        if (named.isPresent() && usualNamed.isPresent()) {
            return named.equals(usualNamed) || TimingLookup.cutAlike(named.get(), usualNamed.get(), call);
        }
        Release release = untouched.release();
        return selection.atBest().describe(release).equals(usual.atBest().describe(release));
    }

    /** Why some are not trusted, as a clause. */
    public Optional<String> doubt() {
        return areForeign
                ? Optional.of("the rows of algorithm 0 look like another release's")
                : lackHan ? Optional.of("the rows of algorithm 0 look like runs without han") : Optional.empty();
    }

    private boolean isHans(TimedCell cell) {
        return TimingLookup.isHans(untouched.select(cell.call()));
    }

    private static boolean hasMatch(TimedCell cell) {
        return cell.times().keySet().stream()
                .anyMatch(each -> !each.isDefault() && each.vendor() == null && distance(cell, each) < MATCHING);
    }

    private static double distance(TimedCell cell, TimedChoice candidate) {
        return Math.abs(Math.log(cell.medianMicros(candidate) / cell.medianMicros(TimedChoice.DEFAULT)));
    }

    /** What the cell's rows of algorithm 0 ran, if they are trusted. It is the default itself if that has no other name. */
    Optional<TimedChoice> ran(TimedCell cell) {
        return trusted(cell)
                .map(rows -> TimingLookup.named(untouched.select(cell.call())).orElse(rows));
    }
}
