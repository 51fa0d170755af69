package org.collsim.check.map;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/**
 * One size along which regions are laid out, at one number of ranks. Disjoint regions get disjoint intervals.
 *
 * @param typeBytes the datatype that is assumed where a region depends on the count or the type, and not only on their
 *     product
 */
public record Axis(Measure measure, long typeBytes) {
    private static final Interval NOWHERE = Interval.upTo(-1);

    /** The size as people and OSU count it: one rank's block, but the whole vector for the two reduce_scatters. */
    public static Axis usual(Collective collective, long typeBytes) {
        Measure measure = switch (collective) {
            case BARRIER -> NOTHING;
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> TOTAL_BYTES;
            default -> BLOCK_BYTES;
        };
        return new Axis(measure, typeBytes);
    }

    /** The datatype of a benchmark's calls: floats for a reduction, else bytes. */
    public static long usualTypeBytes(Collective collective) {
        return collective.isReduction() ? 4 : 1;
    }

    public static void requireTypeBytes(long typeBytes) {
        if (typeBytes < 1 || typeBytes > Integer.MAX_VALUE) {
            throw new InputException("a type size is from 1 to 2^31-1 here, not " + typeBytes);
        }
    }

    /** The numbers whose quotient by the factor, rounded down, lies in an interval. */
    public static Interval multiply(Interval quotients, long factor) {
        long largest = Long.MAX_VALUE / factor;
        if (quotients.isEmpty() || quotients.min() > largest) {
            return NOWHERE;
        }
        return new Interval(
                quotients.min() * factor,
                quotients.max() >= largest ? Long.MAX_VALUE : (quotients.max() + 1) * factor - 1);
    }

    /** For one datatype, a bound on type size times ranks is a bound on the ranks; this makes it one. */
    public Region forType(Region region) {
        Interval products = region.interval(TYPE_BYTES_TIMES_RANKS);
        if (measure == TYPE_BYTES_TIMES_RANKS || products.equals(Interval.ALL)) {
            return region;
        }
        return region.with(TYPE_BYTES_TIMES_RANKS, Interval.ALL).narrow(RANKS, products.dividedBy(typeBytes));
    }

    /** Where a region lies on this axis; empty if it has no place there. */
    public Interval at(Region region, int ranks) {
        if (!region.ranks().contains(ranks) || !region.allows(ranks)) {
            return NOWHERE;
        }
        if (measure == NOTHING) {
            return Interval.ALL;
        }
        Interval blocks = region.intervalAt(BLOCK_BYTES, ranks).intersect(countsAsBytes(region, ranks));
        Interval totals = region.intervalAt(TOTAL_BYTES, ranks);
        Interval types = region.interval(TYPE_BYTES_TIMES_RANKS);
        if (measure == TYPE_BYTES_TIMES_RANKS) {
            return blocks.equals(Interval.ALL) && totals.equals(Interval.ALL) ? types : NOWHERE;
        }
        if (!types.contains(typeBytes * ranks) || !region.interval(TYPE_BYTES).contains(typeBytes)) {
            return NOWHERE;
        }
        return measure == TOTAL_BYTES
                ? totals.intersect(multiply(blocks, ranks))
                : blocks.intersect(totals.dividedBy(ranks));
    }

    /** The smallest call with data that has at least that size, or else the largest there is. */
    public Call callAt(Collective collective, int ranks, long bytes) {
        long step = measure == TOTAL_BYTES ? typeBytes * ranks : typeBytes;
        return measure == NOTHING
                ? Call.of(collective, ranks, 0, 0)
                : Call.of(
                        collective,
                        ranks,
                        (int) Math.min(Integer.MAX_VALUE - 1, (Math.max(1, bytes) - 1) / step) + 1,
                        typeBytes);
    }

    /** Whether {@link #at} gives the same for all of a region's numbers of ranks. */
    public boolean isSteady(Region region) {
        if (!region.conditions().isEmpty()) {
            return false;
        }
        return switch (measure) {
            case BLOCK_BYTES -> region.isFree(TOTAL_BYTES) && region.isFree(TYPE_BYTES_TIMES_RANKS);
            case TOTAL_BYTES ->
                region.isFree(BLOCK_BYTES)
                        && region.isFree(TYPE_BYTES_TIMES_RANKS)
                        && countsAsBytes(region, 2).equals(Interval.ALL);
            default -> true;
        };
    }

    /** The ends of the range of counts are left open, so that smaller and larger types have a place too. */
    private Interval countsAsBytes(Region region, int ranks) {
        Interval counts = region.intervalAt(COUNT, ranks);
        if (counts.isEmpty()) {
            return NOWHERE;
        }
        return multiply(
                new Interval(
                        counts.min() <= 1 ? 0 : counts.min(), counts.reachesIntLimit() ? Long.MAX_VALUE : counts.max()),
                typeBytes);
    }
}
