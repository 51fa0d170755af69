package org.collsim.select;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.RANKS;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Condition.DealtEvenly;
import org.collsim.select.Condition.MultipleOf;
import org.collsim.select.Condition.NodeOf;
import org.collsim.select.Condition.PowerOfTwo;

/** Says what a region or an interval holds. */
public final class RegionWords {
    private RegionWords() {}

    /** {@code 3 ranks}, {@code 4 to 7 ranks} or {@code 8 ranks and up}. */
    public static String ranks(Interval ranks) {
        if (ranks.reachesIntLimit()) {
            return ranks.min() <= 2 ? "any number of ranks" : ranks.min() + " ranks and up";
        }
        return ranks.min() + (ranks.isSingle() ? "" : " to " + ranks.max()) + " ranks";
    }

    /** {@code under 1 KiB}, {@code 1 KiB to under 8 KiB} or {@code 8 KiB and up}. */
    public static String bytes(Interval bytes) {
        if (bytes.isEndless()) {
            return bytes.min() == 0 ? "any size" : Sizes.format(bytes.min()) + " and up";
        }
        if (bytes.isSingle()) {
            return Sizes.format(bytes.min());
        }
        String end =
                bytes.max() % 2 == 0 ? "to " + Sizes.format(bytes.max()) : "to under " + Sizes.format(bytes.max() + 1);
        return bytes.min() == 0 && bytes.max() % 2 != 0
                ? end.substring("to ".length())
                : Sizes.format(bytes.min()) + " " + end;
    }

    static String describe(Region region) {
        List<String> parts = limits(region);
        parts.addFirst(ranks(region.ranks()));
        return String.join(", ", parts);
    }

    /** What a region says besides its ranks; nothing for all barriers. */
    public static List<String> limits(Region region) {
        Collective collective = region.collective();

        List<String> parts = new ArrayList<>();
        for (Measure measure : Measure.values()) {
            if (measure != RANKS && measure != NOTHING && region.limits(measure)) {
                parts.add(limit(collective, measure, region.interval(measure)));
            }
        }
        for (Condition condition : region.conditions()) {
            parts.add(condition(condition));
        }
        if (parts.isEmpty() && collective != BARRIER) {
            parts.add("any size");
        }
        return parts;
    }

    private static String limit(Collective collective, Measure measure, Interval interval) {
        return switch (measure) {
            case COMMUTATIVE -> interval.min() == 1 ? "commutative" : "non-commutative";
            case COUNT ->
                "count " + interval.min()
                        + (interval.reachesIntLimit()
                                ? " and up"
                                : interval.max() > interval.min() ? " to " + interval.max() : "");
            case TYPE_BYTES ->
                "type size " + bytes(interval.reachesIntLimit() ? Interval.from(interval.min()) : interval);
            case BLOCK_BYTES -> bytes(interval) + (collective.hasBlockPerRank() ? " per rank" : "");
            case TOTAL_BYTES -> bytes(interval) + " over all ranks";
            default -> "type size x ranks " + bytes(interval);
        };
    }

    /** A condition that is not an interval. */
    public static String condition(Condition condition) {
        return switch (condition) {
            case MultipleOf(int divisor, boolean is) when divisor == 2 -> is ? "even ranks" : "odd ranks";
            case MultipleOf(int divisor, boolean is) -> "ranks " + (is ? "" : "not ") + "a multiple of " + divisor;
            case DealtEvenly dealt -> dealt.is() ? "nodes evenly filled" : "nodes not evenly filled";
            case NodeOf(Layout _, Interval sizes, boolean is) ->
                (is ? "a node of " : "no node of ") + (sizes.max() == 1 ? "1 rank" : ranks(sizes));
            case PowerOfTwo(boolean is) -> is ? "ranks a power of two" : "ranks not a power of two";
            case Condition.Line(Measure measure, double slope, double intercept, boolean mustPass, boolean below) ->
                "ranks " + (below ? (mustPass ? ">= " : "> ") : (mustPass ? "< " : "<= "))
                        + (slope == 1 ? "" : new BigDecimal(slope, new MathContext(5)).stripTrailingZeros() + " x ")
                        + (measure == COUNT ? "count" : "bytes") + (intercept == 0 ? "" : " + " + intercept);
            case Condition.Limit _ -> throw new IllegalArgumentException("a limit is an interval");
        };
    }
}
