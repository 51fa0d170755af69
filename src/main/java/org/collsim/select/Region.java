package org.collsim.select;

import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.jspecify.annotations.Nullable;

/**
 * A set of calls of one collective in which all ranks pass one count and one type: an interval of each {@link Measure},
 * narrowed by conditions that are not intervals. Immutable.
 *
 * <p>Calls whose count times ranks would wrap in 32 bits belong to no region; {@code check} reports that separately.
 */
public final class Region {
    private static final Measure[] MEASURES = Measure.values();

    private final Collective collective;
    private final Interval[] intervals;
    private final List<Condition> conditions;

    private Region(Collective collective, Interval[] intervals, List<Condition> conditions) {
        this.collective = collective;
        this.intervals = intervals;
        this.conditions = conditions;
    }

    /** Every such call that reaches a component and could reach tuned: 2 ranks or more, and a count above 0. */
    public static Region all(Collective collective) {
        Interval[] intervals = new Interval[MEASURES.length];
        Arrays.fill(intervals, Interval.ALL);
        boolean sized = collective != BARRIER;
        intervals[RANKS.ordinal()] = Interval.ANY_RANKS;
        intervals[COMMUTATIVE.ordinal()] = new Interval(collective.isReduction() ? 0 : 1, 1);
        intervals[COUNT.ordinal()] = sized ? new Interval(1, Integer.MAX_VALUE) : Interval.of(0);
        intervals[TYPE_BYTES.ordinal()] = new Interval(collective == ALLTOALL ? 1 : 0, sized ? Integer.MAX_VALUE : 0);
        intervals[NOTHING.ordinal()] = Interval.of(0);
        return new Region(collective, intervals, List.of());
    }

    public Collective collective() {
        return collective;
    }

    public Interval ranks() {
        return interval(RANKS);
    }

    /** The bounds that were put on a measure itself, without those that follow from the others. */
    public Interval interval(Measure measure) {
        return intervals[measure.ordinal()];
    }

    /** Whether a size has no bounds at all. */
    public boolean isFree(Measure size) {
        return interval(size).equals(Interval.ALL);
    }

    /** Whether a measure is narrower here than in {@link #all}. */
    public boolean limits(Measure measure) {
        return !interval(measure).equals(all(collective).interval(measure));
    }

    /** The sloped lines, and the conditions on the number of ranks. */
    public List<Condition> conditions() {
        return conditions;
    }

    public Region narrow(Measure measure, Interval interval) {
        Interval[] narrowed = intervals.clone();
        narrowed[measure.ordinal()] = interval(measure).intersect(interval);
        return new Region(collective, narrowed, conditions);
    }

    public Region narrow(Condition condition) {
        if (condition instanceof Condition.Limit limit) {
            return narrow(limit.measure(), limit.interval());
        }
        if (conditions.contains(condition)) {
            return this;
        }
        if (conditions.contains(condition.negate())) {
            return atMost(RANKS, 0);
        }
        List<Condition> more = new ArrayList<>(conditions);
        more.add(condition);
        return new Region(collective, intervals, List.copyOf(more));
    }

    public Region narrow(List<Condition> all) {
        Region narrowed = this;
        for (Condition condition : all) {
            narrowed = narrowed.narrow(condition);
        }
        return narrowed;
    }

    /** The calls in which a measure has that value or more. */
    public Region atLeast(Measure measure, long value) {
        return narrow(measure, Interval.from(value));
    }

    /** The calls in which a measure has that value or less. */
    public Region atMost(Measure measure, long value) {
        return narrow(measure, Interval.upTo(value));
    }

    /** The calls in which a measure has that value. */
    public Region exactly(Measure measure, long value) {
        return narrow(measure, Interval.of(value));
    }

    /** Leaves out the calls whose datatype has size 0. Barriers have none, and all stay. */
    public Region withData() {
        return collective == BARRIER ? this : atLeast(TYPE_BYTES, 1);
    }

    /** The calls that meet a condition and those that do not, or the region itself if they are all of one kind. */
    List<Region> cutBy(Condition condition) {
        Region within = narrow(condition);
        Region beyond = narrow(condition.negate());
        return within.isEmpty() || beyond.isEmpty() ? List.of(this) : List.of(within, beyond);
    }

    /** The same with other bounds on a measure, which may be wider. */
    public Region with(Measure measure, Interval interval) {
        Interval[] changed = intervals.clone();
        changed[measure.ordinal()] = interval;
        return new Region(collective, changed, conditions);
    }

    public Region without(Condition condition) {
        List<Condition> others = new ArrayList<>(conditions);
        others.remove(condition);
        return new Region(collective, intervals, List.copyOf(others));
    }

    public Region intersect(Region other) {
        Region both = this;
        for (Measure measure : MEASURES) {
            both = both.narrow(measure, other.interval(measure));
        }
        return both.narrow(other.conditions);
    }

    /** The same calls, without the conditions that exclude none of them. */
    public Region simplified() {
        List<Condition> needed = new ArrayList<>(conditions);
        for (Condition condition : conditions) {
            needed.remove(condition);
            if (!new Region(collective, intervals, List.copyOf(needed))
                    .narrow(condition.negate())
                    .isEmpty()) {
                needed.add(condition);
            }
        }
        return new Region(collective, intervals, List.copyOf(needed));
    }

    /** Whether it holds a call with these ranks, common arguments and operation. */
    public boolean contains(Call call) {
        for (Measure measure : MEASURES) {
            if (!interval(measure).contains(measure.of(call))) {
                return false;
            }
        }
        for (Condition condition : conditions) {
            if (!condition.test(call.commSize(), condition.measure().of(call))) {
                return false;
            }
        }
        return call.collective() == collective
                && COUNT.of(call) <= SmallestCall.largestCount(collective, call.commSize());
    }

    /** The call with the fewest ranks, then the smallest type, then the smallest count; commutative if it can be. */
    public Optional<Call> smallestCall() {
        for (Interval interval : intervals) {
            if (interval.isEmpty()) {
                return Optional.empty();
            }
        }
        return new SmallestCall(this).find();
    }

    public boolean isEmpty() {
        return smallestCall().isEmpty();
    }

    /** The bounds that everything together puts on count times type size, at one number of ranks. */
    public Interval blockBytesAt(int ranks) {
        return new SmallestCall(this).blockBytes(ranks, ranks);
    }

    /** The bounds of one measure at one number of ranks, with those that sloped lines put on it. */
    public Interval intervalAt(Measure measure, int ranks) {
        return new SmallestCall(this).bounds(measure, ranks, ranks);
    }

    /** Whether a number of ranks meets the conditions, such as being odd. It may still lie outside {@link #ranks()}. */
    public boolean allows(int ranks) {
        for (Condition condition : conditions) {
            if (condition.measure() == RANKS && !condition.test(ranks, ranks)) {
                return false;
            }
        }
        return true;
    }

    /** Those of the conditions that are on the number of ranks. */
    public List<Condition> rankConditions() {
        return conditions.stream()
                .filter(condition -> condition.measure() == RANKS)
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Region region
                && collective == region.collective
                && Arrays.equals(intervals, region.intervals)
                && conditions.equals(region.conditions);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(intervals) * 31 + conditions.hashCode();
    }

    /** In words, such as {@code 4 to 7 ranks, 64 B to under 1 KiB per rank}. */
    @Override
    public String toString() {
        return RegionWords.describe(this);
    }

    /** A region that is not empty, and the selection that every call in it gets. */
    public record Cell(Region region, Selection selection) {}
}
