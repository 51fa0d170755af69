package org.collsim.check.map;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.collsim.mpi.Collective;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/** A region taken apart, so that its bounds can be widened as well as narrowed. */
public record Box(List<Interval> intervals, List<Condition> conditions) {
    private static final Measure[] MEASURES = Measure.values();

    public static Box of(Region region) {
        Interval[] intervals = new Interval[MEASURES.length];
        for (Measure measure : MEASURES) {
            intervals[measure.ordinal()] = region.interval(measure);
        }
        return new Box(Arrays.asList(intervals), region.conditions());
    }

    public Interval interval(Measure measure) {
        return intervals.get(measure.ordinal());
    }

    public Box with(Measure measure, Interval interval) {
        Interval[] changed = intervals.toArray(new Interval[0]);
        changed[measure.ordinal()] = interval;
        return new Box(Arrays.asList(changed), conditions);
    }

    public Box without(Condition condition) {
        List<Condition> others = new ArrayList<>(conditions);
        others.remove(condition);
        return new Box(intervals, others);
    }

    public Region region(Collective collective) {
        Region region = Region.all(collective);
        for (Measure measure : MEASURES) {
            if (!interval(measure).equals(region.interval(measure))) {
                region = region.narrow(measure, interval(measure));
            }
        }
        for (Condition condition : conditions) {
            region = region.narrow(condition);
        }
        return region;
    }

    /** The same calls with fewer bounds, and with sizes per rank where that is exact. */
    public Box plainer(Collective collective) {
        Interval ranks = interval(Measure.RANKS);
        if (ranks.min() == ranks.max()) {
            return perRank(region(collective), (int) ranks.min());
        }
        Box box = conditions.isEmpty() ? this : of(region(collective).simplified());
        Interval blocks = interval(Measure.BLOCK_BYTES);
        Interval totals = interval(Measure.TOTAL_BYTES);
        if (blocks.equals(Interval.ALL) || totals.equals(Interval.ALL)) {
            return box;
        }
        Interval atFewest = totals.dividedBy(ranks.min());
        Interval atMost = totals.dividedBy(ranks.max());
        // Of two bounds on the same side, one goes if the other is at least as tight for every number of ranks.
        boolean totalMinIdle = atFewest.min() <= blocks.min();
        boolean totalMaxIdle = atMost.max() >= blocks.max();
        boolean blockMinIdle = !totalMinIdle && atMost.min() >= blocks.min();
        boolean blockMaxIdle = !totalMaxIdle && atFewest.max() <= blocks.max();
        return box.with(Measure.TOTAL_BYTES, opened(totals, totalMinIdle, totalMaxIdle))
                .with(Measure.BLOCK_BYTES, opened(blocks, blockMinIdle, blockMaxIdle));
    }

    private Box perRank(Region region, int ranks) {
        Interval types = interval(Measure.TYPE_BYTES_TIMES_RANKS).dividedBy(ranks);
        return new Box(intervals, List.of())
                .with(Measure.BLOCK_BYTES, region.blockBytesAt(ranks))
                .with(Measure.COUNT, Axis.bounds(region, Measure.COUNT, ranks))
                .with(Measure.TYPE_BYTES, interval(Measure.TYPE_BYTES).intersect(types))
                .with(Measure.TOTAL_BYTES, Interval.ALL)
                .with(Measure.TYPE_BYTES_TIMES_RANKS, Interval.ALL);
    }

    private static Interval opened(Interval interval, boolean below, boolean above) {
        return new Interval(below ? 0 : interval.min(), above ? Long.MAX_VALUE : interval.max());
    }
}
