package org.collsim.check.compare;

import static java.util.Comparator.comparingLong;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.compare.Diff.Difference.Side;
import org.collsim.release.Release;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/** Joins the differences of one collective, or of one of its sub-calls, that make the same change and together form one region. */
final class RegionMerger {
    /** Sizes come before ranks, so that a row of sizes is whole before it is compared with the next row. */
    private static final List<Measure> ORDER =
            List.of(BLOCK_BYTES, TOTAL_BYTES, TYPE_BYTES_TIMES_RANKS, TYPE_BYTES, COUNT, COMMUTATIVE, RANKS);

    private static final int[] PLACES =
            Arrays.stream(Measure.values()).mapToInt(ORDER::indexOf).toArray();

    /** A difference that grows. Its bounds lie flat, since the passes over half a million of them wait for memory. */
    private static final class Patch implements Comparable<Patch> {
        private static final long MIX = 0x9E3779B97F4A7C15L;

        /** The least and the most of each measure of {@link #ORDER}. */
        final long[] bounds = new long[2 * ORDER.size()];

        final Difference first;
        List<Condition> conditions;
        Side before;
        Side after;
        boolean grown;

        /** Where it stands in the order; a piece that grows keeps its smallest block. */
        final long smallestBlock;

        Patch(Difference difference) {
            first = difference;
            Region region = difference.region();
            conditions = region.conditions();
            before = difference.before();
            after = difference.after();
            for (int i = 0; i < ORDER.size(); i++) {
                bounds[2 * i] = region.interval(ORDER.get(i)).min();
                bounds[2 * i + 1] = region.interval(ORDER.get(i)).max();
            }
            smallestBlock =
                    Math.max(region.intervalAt(BLOCK_BYTES, (int) min(RANKS)).min(), min(TOTAL_BYTES) / min(RANKS));
        }

        long min(Measure measure) {
            return bounds[2 * PLACES[measure.ordinal()]];
        }

        long max(Measure measure) {
            return bounds[2 * PLACES[measure.ordinal()] + 1];
        }

        /** By ranks, then with the non-commutative calls last, then by size. */
        @Override
        public int compareTo(Patch other) {
            int order = Long.compare(min(RANKS), other.min(RANKS));
            order = order != 0 ? order : Long.compare(max(RANKS), other.max(RANKS));
            order = order != 0 ? order : Long.compare(other.max(COMMUTATIVE), max(COMMUTATIVE));
            return order != 0 ? order : Long.compare(smallestBlock, other.smallestBlock);
        }

        /** Whether {@link #plainer} has nothing to work on. */
        boolean isPlain() {
            return conditions.isEmpty()
                    && (min(RANKS) < max(RANKS)
                            ? isFree(BLOCK_BYTES) || isFree(TOTAL_BYTES)
                            : isFree(TOTAL_BYTES) && isFree(TYPE_BYTES_TIMES_RANKS));
        }

        private boolean isFree(Measure measure) {
            return min(measure) == 0 && max(measure) == Long.MAX_VALUE;
        }

        Difference difference() {
            return grown ? new Difference(region(), before, after, first.within()) : first;
        }

        /** Of all but the bounds at one place. */
        long hashWithout(int place) {
            long hash = conditions.hashCode();
            for (int i = 0; i < bounds.length; i++) {
                hash = Long.rotateLeft((hash + (i / 2 == place ? 0 : bounds[i])) * MIX, 29);
            }
            return hash;
        }

        /** Whether the other is the same but at one place, where it goes on from this one. */
        boolean leadsTo(Patch other, int place) {
            for (int i = 0; i < bounds.length; i++) {
                if (i / 2 != place && bounds[i] != other.bounds[i]) {
                    return false;
                }
            }
            return bounds[2 * place + 1] == other.bounds[2 * place] - 1 && conditions.equals(other.conditions);
        }

        void absorb(Patch other) {
            grown = true;
            before = before.union(other.before);
            after = after.union(other.after);
        }

        Region region() {
            Region region = first.region();
            for (int i = 0; i < ORDER.size(); i++) {
                Interval interval = region.interval(ORDER.get(i));
                if (interval.max() != bounds[2 * i + 1]) {
                    region = region.with(ORDER.get(i), new Interval(interval.min(), bounds[2 * i + 1]));
                }
            }
            for (Condition condition : region.conditions()) {
                region = conditions.contains(condition) ? region : region.without(condition);
            }
            return region;
        }
    }

    private RegionMerger() {}

    static List<Difference> merge(List<Difference> differences, Release before, Release after) {
        record Change(SameChoice from, SameChoice to) {}
        Map<Change, List<Patch>> byChange = new LinkedHashMap<>();
        for (Difference each : differences) {
            Change change = new Change(
                    SameChoice.of(before, each.before().selection()),
                    SameChoice.of(after, each.after().selection()));
            byChange.computeIfAbsent(change, _ -> new ArrayList<>()).add(new Patch(each));
        }
        List<Patch> merged = new ArrayList<>();
        byChange.values().forEach(alike -> merged.addAll(mergeAlike(alike)));
        Collections.sort(merged);
        return merged.stream().map(Patch::difference).toList();
    }

    /** Making a region plainer lets some neighbours meet and would part others, so they are joined before and after. */
    private static List<Patch> mergeAlike(List<Patch> alike) {
        List<Patch> pieces = joinAll(alike);
        boolean changed = false;
        for (int i = 0; i < pieces.size(); i++) {
            Patch piece = pieces.get(i);
            if (!piece.isPlain()) {
                Region region = piece.region();
                Region plainer = plainer(region);
                changed |= !plainer.equals(region);
                pieces.set(i, new Patch(new Difference(plainer, piece.before, piece.after, piece.first.within())));
            }
        }
        return changed ? joinAll(pieces) : pieces;
    }

    /** Goes round the conditions and the measures until each has had its turn since the last join. */
    private static List<Patch> joinAll(List<Patch> given) {
        List<Patch> pieces = given;
        Set<Condition> conditions = new LinkedHashSet<>();
        boolean[] varies = new boolean[ORDER.size()];
        long[] first = pieces.getFirst().bounds;
        for (Patch piece : pieces) {
            conditions.addAll(piece.conditions);
            for (int i = 0; i < varies.length; i++) {
                varies[i] |= piece.bounds[2 * i] != first[2 * i];
            }
        }
        int turns = ORDER.size() + 1;
        for (int turn = 0, idle = 0; idle < turns; turn = (turn + 1) % turns) {
            int before = pieces.size();
            if (turn == 0) {
                for (Condition condition : conditions) {
                    pieces = joinAcross(pieces, condition);
                }
            } else if (varies[turn - 1]) {
                pieces = joinAlong(pieces, turn - 1);
            }
            idle = pieces.size() == before ? idle + 1 : Math.min(turn, 1);
        }
        return pieces;
    }

    /** Joins regions that are equal but for the measure at one place, in which they touch. */
    private static List<Patch> joinAlong(List<Patch> pieces, int place) {
        pieces.sort(comparingLong(piece -> piece.bounds[2 * place]));
        List<Patch> joined = new ArrayList<>(pieces.size());
        Map<Long, Patch> latest = new HashMap<>(2 * pieces.size());
        for (Patch piece : pieces) {
            Long rest = piece.hashWithout(place);
            Patch last = latest.put(rest, piece);
            if (last != null && last.leadsTo(piece, place)) {
                last.bounds[2 * place + 1] = piece.bounds[2 * place + 1];
                last.absorb(piece);
                latest.put(rest, last);
            } else {
                joined.add(piece);
            }
        }
        return joined;
    }

    /** Joins regions that are equal but for a condition, which one has and the other negates. */
    private static List<Patch> joinAcross(List<Patch> pieces, Condition condition) {
        Condition opposite = condition.negate();
        List<Patch> joined = new ArrayList<>(pieces.size());
        Map<Region, Patch> halves = new HashMap<>();
        for (Patch piece : pieces) {
            if (piece.conditions.contains(condition) || piece.conditions.contains(opposite)) {
                Region whole = piece.region().without(condition).without(opposite);
                Patch half = halves.putIfAbsent(whole, piece);
                if (half != null) {
                    half.conditions = half.conditions.equals(piece.conditions) ? half.conditions : whole.conditions();
                    half.absorb(piece);
                    continue;
                }
            }
            joined.add(piece);
        }
        return joined;
    }

    /** The same calls with fewer bounds, and with sizes per rank where that is exact. */
    private static Region plainer(Region region) {
        Interval ranks = region.interval(RANKS);
        if (ranks.isSingle()) {
            return perRank(region, (int) ranks.min());
        }
        Region plain = region.conditions().isEmpty() ? region : region.simplified();
        Interval blocks = region.interval(BLOCK_BYTES);
        Interval totals = region.interval(TOTAL_BYTES);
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
        return plain.with(TOTAL_BYTES, opened(totals, totalMinIdle, totalMaxIdle))
                .with(BLOCK_BYTES, opened(blocks, blockMinIdle, blockMaxIdle));
    }

    private static Region perRank(Region region, int ranks) {
        Interval types = region.interval(TYPE_BYTES_TIMES_RANKS).dividedBy(ranks);
        Region bare = region;
        for (Condition condition : region.conditions()) {
            bare = bare.without(condition);
        }
        return bare.with(BLOCK_BYTES, region.blockBytesAt(ranks))
                .with(COUNT, region.intervalAt(COUNT, ranks))
                .with(TYPE_BYTES, region.interval(TYPE_BYTES).intersect(types))
                .with(TOTAL_BYTES, Interval.ALL)
                .with(TYPE_BYTES_TIMES_RANKS, Interval.ALL);
    }

    private static Interval opened(Interval interval, boolean below, boolean above) {
        return new Interval(below ? 0 : interval.min(), above ? Long.MAX_VALUE : interval.max());
    }
}
