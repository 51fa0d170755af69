package org.collsim.select;

import static java.lang.Math.ceilDiv;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Condition.MultipleOf;
import org.collsim.select.Condition.PowerOfTwo;
import org.collsim.select.Condition.Sparse;
import org.jspecify.annotations.Nullable;

/**
 * Finds a region's smallest call by bisecting the ranks. Every bound on a size moves one way as the ranks grow, so the
 * two ends of a range of ranks tell whether it can hold a call at all.
 */
final class SmallestCall {
    /** Only a region a few bytes wide, beyond a terabyte, takes more steps: that is factoring, and counts as empty. */
    private static final int MAX_STEPS = 1 << 21;

    /** Conditions on the ranks that none of this many candidates meets contradict each other. */
    private static final int MAX_CANDIDATES = 64;

    private final Region region;
    private int steps;

    SmallestCall(Region region) {
        this.region = region;
    }

    /** The largest count that does not wrap when Open MPI multiplies it by the ranks. */
    static long largestCount(Collective collective, int ranks) {
        return switch (collective) {
            case ALLGATHER, ALLTOALL, GATHER, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCATTER ->
                Integer.MAX_VALUE / ranks;
            default -> Integer.MAX_VALUE;
        };
    }

    Optional<Call> find() {
        // The total is the count times type size times ranks, whatever the ranks; bisecting would not notice that.
        Interval each = region.interval(TYPE_BYTES_TIMES_RANKS);
        Interval total = region.interval(TOTAL_BYTES);
        if (each.min() > 0 && Math.max(1, ceilDiv(total.min(), each.max())) > total.max() / each.min()) {
            return Optional.empty();
        }
        return Optional.ofNullable(search(region.ranks().min(), region.ranks().max()));
    }

    private @Nullable Call search(long from, long to) {
        long first = firstAllowedRanks(from);
        if (first > to || steps++ > MAX_STEPS) {
            return null;
        }
        Call call = fit((int) first, (int) first);
        if (call != null || first == to || fit((int) first, (int) to) == null) {
            return call;
        }
        long middle = (first + 1 + to) / 2;
        call = search(first + 1, middle);
        return call != null ? call : search(middle + 1, to);
    }

    private long firstAllowedRanks(long from) {
        long stride = 1;
        boolean powers = false;

        for (Condition condition : region.conditions()) {

            if (condition instanceof MultipleOf multiple && multiple.is()) {
                stride = Math.max(stride, multiple.divisor());
            }
            powers |= condition instanceof PowerOfTwo power && power.is();
        }
        long ranks = powers ? Long.highestOneBit(2 * from - 1) : ceilDiv(from, stride) * stride;
        for (int i = 0; i < MAX_CANDIDATES && ranks <= Integer.MAX_VALUE; i++) {
            if (region.allows((int) ranks)) {
                return ranks;
            }
            ranks += powers ? ranks : stride;
            for (Condition condition : region.conditions()) {
                if (!powers && condition instanceof Sparse sparse) {
                    ranks = ceilDiv(sparse.skip(ranks), stride) * stride;
                }
            }
        }
        return Long.MAX_VALUE;
    }

    /** A count and a type within the loosest bounds of a range of ranks; for a single number, a call of the region. */
    private @Nullable Call fit(int ranks, int most) {
        Interval blocks = blockBytes(ranks, most);
        Interval types = typeBytes(ranks, most);
        Interval counts = counts(ranks, most);
        if (blocks.isEmpty() || types.isEmpty() || counts.isEmpty()) {
            return null;
        }
        long type = Math.max(Math.max(1, types.min()), ceilDiv(blocks.min(), Math.max(1, counts.max())));
        while (type <= types.max() && steps++ < MAX_STEPS) {
            long count = Math.max(counts.min(), ceilDiv(blocks.min(), type));
            if (type * count <= blocks.max()) {
                return call(ranks, count, type);
            }
            if (count == counts.min()) {
                break;
            }
            type = ceilDiv(blocks.min(), count - 1); // the next type that needs fewer elements
        }
        return types.min() == 0 && blocks.min() == 0 ? call(ranks, counts.min(), 0) : null;
    }

    private Call call(int ranks, long count, long typeBytes) {
        return Call.of(region.collective(), ranks, (int) count, typeBytes)
                .withCommutative(region.interval(COMMUTATIVE).contains(1));
    }

    /** The loosest bounds anywhere in a range of ranks; exact if it is one number. */
    Interval blockBytes(int fewest, int most) {
        return bounds(BLOCK_BYTES, fewest, most).intersect(perRank(TOTAL_BYTES, fewest, most));
    }

    private Interval typeBytes(int fewest, int most) {
        return region.interval(TYPE_BYTES).intersect(perRank(TYPE_BYTES_TIMES_RANKS, fewest, most));
    }

    private Interval counts(int fewest, int most) {
        return bounds(COUNT, fewest, most).intersect(Interval.upTo(largestCount(region.collective(), fewest)));
    }

    private Interval perRank(Measure product, int fewest, int most) {
        Interval bounds = bounds(product, fewest, most);
        long max = bounds.isEndless() ? Long.MAX_VALUE : Math.floorDiv(bounds.max(), fewest);
        return bounds.isEmpty() ? bounds : new Interval(ceilDiv(bounds.min(), most), max);
    }

    Interval bounds(Measure measure, int fewest, int most) {
        Interval bounds = region.interval(measure);
        for (int i = 0; i < region.conditions().size(); i++) {
            if (region.conditions().get(i) instanceof Condition.Line line && line.measure() == measure) {
                bounds = bounds.intersect(
                        line.below() ? Interval.upTo(line.crossing(most) - 1) : Interval.from(line.crossing(fewest)));
            }
        }
        return bounds;
    }
}
