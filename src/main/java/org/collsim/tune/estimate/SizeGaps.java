package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.tune.Pricing;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;

/** Estimates cells between sizes that were timed far apart. */
public final class SizeGaps {
    /** Sizes within this factor of each other speak for those between them. */
    public static final int MAX_STEP = 4;

    private SizeGaps() {}

    /** A cell for each power of two in a gap. The evidence ascends by size within each rank count. */
    public static List<RatedCell> fill(Release release, List<RatedCell> evidence) {
        List<RatedCell> filled = new ArrayList<>();
        Map<List<Object>, TimedCell> previous = new HashMap<>();
        for (RatedCell each : evidence) {
            TimedCell high = each.cell();
            TimedCell low =
                    previous.put(List.of(high.collective(), high.ranks(), high.conditions(), high.metric()), high);
            if (low == null || high.bytes() <= MAX_STEP * low.bytes()) {
                continue;
            }
            for (long bytes = 2 * Long.highestOneBit(Math.max(1, low.bytes())); bytes < high.bytes(); bytes *= 2) {
                filled.add(new RatedCell(between(release, low, high, bytes), each.basis(), 1, true));
            }
        }
        return filled;
    }

    private static TimedCell between(Release release, TimedCell low, TimedCell high, long bytes) {
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        TimedCell cell = new TimedCell(
                high.collective(), high.ranks(), bytes, high.typeBytes(), high.conditions(), high.metric(), times);
        Call call = cell.call();
        double share = (double) (bytes - low.bytes()) / (high.bytes() - low.bytes());
        for (TimedChoice timed : high.times().keySet()) {
            Choice choice = timed.choice();
            double below = low.times().containsKey(timed) ? low.medianMicros(timed) : Double.NaN;
            double above = high.medianMicros(timed);
            if (choice != null) {
                Choice runs = Pricing.running(release, choice, call);
                below = micros(release, low, timed, runs);
                above = micros(release, high, timed, runs);
                below = Double.isNaN(below) ? above : below;
            }
            if (!Double.isNaN(below + above)) {
                times.put(timed, Times.of(below + share * (above - below)));
            }
        }
        return cell;
    }

    private static double micros(Release release, TimedCell end, TimedChoice timed, Choice runs) {
        Call call = end.call();
        return end.times().containsKey(timed)
                        && Pricing.running(release, timed.choice(), call).equals(runs)
                ? end.medianMicros(timed)
                : Pricing.timedRunning(release, end, call, runs)
                        .map(end::medianMicros)
                        .orElse(Double.NaN);
    }
}
