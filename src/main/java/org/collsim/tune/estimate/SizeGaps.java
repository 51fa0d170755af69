package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.tune.Pricing;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;

/**
 * Estimates cells between sizes that were timed far apart. A time is a latency plus a cost for each byte, fitted to what
 * the algorithm took at both ends: where it fell back to another at one end, that end says nothing about it.
 */
public final class SizeGaps {
    /** Sizes within this factor of each other speak for those between them. */
    public static final int MAX_STEP = 4;

    /** An algorithm that could be more than this many times slower than what runs now gets no estimate. */
    private static final double MAX_RISK = 8.5;

    /** Time grows with the size, and no faster than it; that gives the bounds. */
    private record Guess(double least, double likely, double most) {}

    private final Pricing usual;

    private SizeGaps(Configuration configuration) {
        usual = new Pricing(configuration);
    }

    /**
     * A cell for each power of two in a gap.
     *
     * @param configuration what runs now
     */
    public static List<RatedCell> fill(Configuration configuration, List<RatedCell> evidence) {
        SizeGaps gaps = new SizeGaps(configuration);
        List<RatedCell> filled = new ArrayList<>();
        Map<List<Object>, TimedCell> previous = new HashMap<>();
        for (RatedCell each : evidence.stream()
                .sorted(Comparator.comparingLong(one -> one.cell().bytes()))
                .toList()) {
            TimedCell high = each.cell();
            TimedCell low =
                    previous.put(List.of(high.collective(), high.ranks(), high.conditions(), high.metric()), high);
            if (low == null || high.bytes() / MAX_STEP <= low.bytes()) {
                continue;
            }
            for (long bytes = 2 * Long.highestOneBit(Math.max(1, low.bytes())); bytes < high.bytes(); bytes *= 2) {
                filled.add(new RatedCell(gaps.between(low, high, bytes), each.basis(), 1, true));
            }
        }
        return filled;
    }

    private TimedCell between(TimedCell low, TimedCell high, long bytes) {
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        TimedCell cell = new TimedCell(
                high.collective(), high.ranks(), bytes, high.typeBytes(), high.conditions(), high.metric(), times);
        Call call = cell.call();
        TimedChoice running = Pricing.named(usual.select(call))
                .filter(named -> micros(high, call, named).isPresent())
                .orElse(TimedChoice.DEFAULT);
        Optional<Guess> now = guess(low, high, call, bytes, running, true);
        if (now.isPresent()) {
            for (TimedChoice timed : high.times().keySet()) {
                guess(low, high, call, bytes, timed, false)
                        .filter(guess -> guess.most <= MAX_RISK * now.get().least)
                        .ifPresent(guess -> times.put(timed, Times.of(guess.likely)));
            }
        }
        // With no rival to this time, no rule passes over the cell.
        times.put(running, Times.of(now.map(Guess::likely).orElse(high.fastestMicros())));
        return cell;
    }

    /** @param hopeful how to take a missing time at the low end: as the best there, or as no better than at the high end */
    private Optional<Guess> guess(
            TimedCell low, TimedCell high, Call call, long bytes, TimedChoice timed, boolean hopeful) {
        return micros(high, call, timed).map(above -> {
            double below = micros(low, call, timed).orElse(hopeful ? Math.min(above, low.fastestMicros()) : above);
            double likely = below + (above - below) * (bytes - low.bytes()) / (high.bytes() - low.bytes());
            return new Guess(
                    Math.min(likely, Math.max(below, above * bytes / high.bytes())),
                    likely,
                    Math.max(likely, Math.min(above, below * bytes / Math.max(1, low.bytes()))));
        });
    }

    /** The time at one end of what a choice runs in the gap. */
    private Optional<Double> micros(TimedCell end, Call call, TimedChoice timed) {
        Choice choice = timed.choice();
        Optional<TimedChoice> same =
                Optional.of(timed).filter(each -> end.times().containsKey(each));
        if (choice != null) {
            Call there = end.call();
            Choice runs = Pricing.running(usual.release(), choice, call);
            same = same.filter(unused ->
                            Pricing.running(usual.release(), choice, there).equals(runs))
                    .or(() -> Pricing.timedRunning(usual.release(), end, there, runs));
        }
        return same.map(end::medianMicros);
    }
}
