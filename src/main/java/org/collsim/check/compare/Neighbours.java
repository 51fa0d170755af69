package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.check.compare.Difference.Side;
import org.collsim.check.map.Axis;
import org.collsim.release.Release;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/** Joins the differences of one collective, or of one of its sub-calls, that make the same change and together form one region. */
final class Neighbours {
    /** Sizes come before ranks, so that a row of sizes is whole before it is compared with the next row. */
    private static final List<Measure> ORDER = List.of(
            Measure.BLOCK_BYTES,
            Measure.TOTAL_BYTES,
            Measure.TYPE_BYTES_TIMES_RANKS,
            Measure.TYPE_BYTES,
            Measure.COUNT,
            Measure.COMMUTATIVE,
            Measure.RANKS);

    private record Fragment(Region region, Side before, Side after) {
        Fragment joined(Fragment other, Region both) {
            return new Fragment(both, before.union(other.before), after.union(other.after));
        }
    }

    private Neighbours() {}

    static List<Difference> merge(List<Difference> differences, Release before, Release after) {
        Map<List<SameChoice>, List<Fragment>> byChange = new LinkedHashMap<>();
        for (Difference each : differences) {
            List<SameChoice> change = List.of(
                    SameChoice.of(before, each.before().selection()),
                    SameChoice.of(after, each.after().selection()));
            byChange.computeIfAbsent(change, unused -> new ArrayList<>())
                    .add(new Fragment(each.region(), each.before(), each.after()));
        }
        List<Difference> merged = new ArrayList<>();
        for (List<Fragment> alike : byChange.values()) {

            for (Fragment piece : mergeAlike(alike)) {
                merged.add(new Difference(
                        piece.region,
                        piece.before,
                        piece.after,
                        differences.get(0).within()));
            }
        }
        merged.sort((a, b) -> compare(a.region(), b.region()));
        return merged;
    }

    /** Making a region plainer lets some neighbours meet and would part others, so they are joined before and after. */
    private static List<Fragment> mergeAlike(List<Fragment> alike) {
        List<Fragment> pieces = joinAll(alike);
        boolean changed = false;
        for (int i = 0; i < pieces.size(); i++) {
            Fragment piece = pieces.get(i);
            Region plainer = plainer(piece.region);
            changed |= !plainer.equals(piece.region);
            pieces.set(i, new Fragment(plainer, piece.before, piece.after));
        }
        return changed ? joinAll(pieces) : pieces;
    }

    private static List<Fragment> joinAll(List<Fragment> given) {
        List<Fragment> pieces = given;
        int before;
        do {
            before = pieces.size();
            Set<Condition> conditions = new LinkedHashSet<>();
            for (Fragment piece : pieces) {
                conditions.addAll(piece.region.conditions());
            }
            for (Condition condition : conditions) {
                pieces = joinAcross(pieces, condition);
            }
            for (Measure measure : ORDER) {
                pieces = mayTouch(pieces, measure) ? joinAlong(pieces, measure) : pieces;
            }
        } while (pieces.size() < before);
        return pieces;
    }

    private static boolean mayTouch(List<Fragment> pieces, Measure measure) {
        long first = pieces.get(0).region.interval(measure).min();
        for (Fragment piece : pieces) {
            if (piece.region.interval(measure).min() != first) {
                return true;
            }
        }
        return false;
    }

    /** Joins regions that are equal but for one measure, in which they touch. */
    private static List<Fragment> joinAlong(List<Fragment> pieces, Measure measure) {
        pieces.sort(
                Comparator.comparingLong(piece -> piece.region.interval(measure).min()));
        List<Fragment> joined = new ArrayList<>(pieces.size());
        Map<Region, Integer> latest = new HashMap<>(2 * pieces.size());
        for (Fragment piece : pieces) {
            Region rest = piece.region.with(measure, Interval.ALL);
            Integer place = latest.get(rest);
            Interval own = piece.region.interval(measure);
            if (place != null && joined.get(place).region.interval(measure).max() == own.min() - 1) {
                Fragment last = joined.get(place);
                Interval both = new Interval(last.region.interval(measure).min(), own.max());
                joined.set(place, last.joined(piece, rest.with(measure, both)));
            } else {
                latest.put(rest, joined.size());
                joined.add(piece);
            }
        }
        return joined;
    }

    /** Joins regions that are equal but for a condition, which one has and the other negates. */
    private static List<Fragment> joinAcross(List<Fragment> pieces, Condition condition) {
        Condition opposite = condition.negate();
        List<Fragment> joined = new ArrayList<>(pieces.size());
        Map<Region, Integer> halves = new HashMap<>();
        for (Fragment piece : pieces) {
            List<Condition> own = piece.region.conditions();
            if (own.contains(condition) || own.contains(opposite)) {
                Region whole = piece.region.without(condition).without(opposite);
                Integer place = halves.putIfAbsent(whole, joined.size());
                if (place != null) {
                    joined.set(place, joined.get(place).joined(piece, whole));
                    continue;
                }
            }
            joined.add(piece);
        }
        return joined;
    }

    private static int compare(Region a, Region b) {
        int order = Long.compare(a.ranks().min(), b.ranks().min());
        order = order != 0 ? order : Long.compare(a.ranks().max(), b.ranks().max());
        order = order != 0 ? order : Boolean.compare(isNonCommutative(a), isNonCommutative(b));
        return order != 0 ? order : Long.compare(smallestBlock(a), smallestBlock(b));
    }

    private static boolean isNonCommutative(Region region) {
        return region.interval(Measure.COMMUTATIVE).max() == 0;
    }

    private static long smallestBlock(Region region) {
        int ranks = (int) region.ranks().min();
        return Math.max(
                Axis.bounds(region, Measure.BLOCK_BYTES, ranks).min(),
                region.interval(Measure.TOTAL_BYTES).min() / ranks);
    }

    /** The same calls with fewer bounds, and with sizes per rank where that is exact. */
    private static Region plainer(Region region) {
        Interval ranks = region.interval(Measure.RANKS);
        if (ranks.min() == ranks.max()) {
            return perRank(region, (int) ranks.min());
        }
        Region plain = region.simplified();
        Interval blocks = region.interval(Measure.BLOCK_BYTES);
        Interval totals = region.interval(Measure.TOTAL_BYTES);
        if (blocks.equals(Interval.ALL) || totals.equals(Interval.ALL)) {
            return plain;
        }
        Interval atFewest = totals.dividedBy(ranks.min());
        Interval atMost = totals.dividedBy(ranks.max());
        // Of two bounds on the same side, one goes if the other is at least as tight for every number of ranks.
        boolean totalMinIdle = atFewest.min() <= blocks.min();
        boolean totalMaxIdle = atMost.max() >= blocks.max();
        boolean blockMinIdle = !totalMinIdle && atMost.min() >= blocks.min();
        boolean blockMaxIdle = !totalMaxIdle && atFewest.max() <= blocks.max();
        return plain.with(Measure.TOTAL_BYTES, opened(totals, totalMinIdle, totalMaxIdle))
                .with(Measure.BLOCK_BYTES, opened(blocks, blockMinIdle, blockMaxIdle));
    }

    private static Region perRank(Region region, int ranks) {
        Interval types = region.interval(Measure.TYPE_BYTES_TIMES_RANKS).dividedBy(ranks);
        Region bare = region;
        for (Condition condition : region.conditions()) {
            bare = bare.without(condition);
        }
        return bare.with(Measure.BLOCK_BYTES, region.blockBytesAt(ranks))
                .with(Measure.COUNT, Axis.bounds(region, Measure.COUNT, ranks))
                .with(Measure.TYPE_BYTES, region.interval(Measure.TYPE_BYTES).intersect(types))
                .with(Measure.TOTAL_BYTES, Interval.ALL)
                .with(Measure.TYPE_BYTES_TIMES_RANKS, Interval.ALL);
    }

    private static Interval opened(Interval interval, boolean below, boolean above) {
        return new Interval(below ? 0 : interval.min(), above ? Long.MAX_VALUE : interval.max());
    }
}
