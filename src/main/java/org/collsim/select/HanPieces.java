package org.collsim.select;

import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Condition.DealtEvenly;
import org.collsim.select.Condition.MultipleOf;
import org.collsim.select.Condition.NodeOf;

/** The arithmetic between the regions of han's calls and those of its sub-calls, under one layout. */
public final class HanPieces {
    /**
     * The calls that make a sub-call of some region.
     *
     * @param some whether only some of them do, as when it is their last segment
     * @param example one that does
     */
    public record Callers(Region region, boolean some, Call example) {}

    /** So many sizes of type are tried for one whose segments are rounded into a region. */
    private static final int TRIED_TYPES = 64;

    private static final int LARGEST_PREDEFINED_TYPE_BYTES = 32;

    private final Layout layout;
    private final SortedSet<Long> listedSizes = new TreeSet<>();

    public HanPieces(Layout layout) {
        this.layout = layout;
        layout.listedRanks().ifPresent(ranks -> {
            for (int node = 0; node < layout.nodes(ranks); node++) {
                listedSizes.add((long) layout.low(node, ranks).size());
            }
        });
    }

    /** The layout that a sub-call's own communicator has. */
    public Layout layoutOf(SubCall sub) {
        return sub.isWithinNode() ? Layout.UNKNOWN : sub.isAcrossNodes() ? new Layout(1).created() : layout;
    }

    /** One sub-call of each kind that an algorithm makes in a region, on whichever node. */
    public List<SubCall> kinds(Release release, HanChoice choice, Region region) {
        int ranks = region.smallestCall().orElseThrow().commSize();
        int count = (int) Math.min(Integer.MAX_VALUE, choice.segmentBytes() + 1);
        Call call = Call.of(choice.collective(), ranks, count, 1).withLayout(layout);
        List<SubCall> kinds = new ArrayList<>(choice.subCalls(release, call));
        // These are the full segments after the first, which a bcast sends in another way.
        kinds.addAll(choice.subCalls(
                release,
                Call.of(choice.collective(), ranks, Integer.MAX_VALUE, 1).withLayout(layout)));
        SortedSet<String> seen = new TreeSet<>();
        kinds.removeIf(sub -> !seen.add(sub.describe() + sub.extent()));
        return kinds;
    }

    /** A region that holds every such sub-call of the calls of another. */
    public Region reach(Region outer, SubCall sub) {
        long most = Math.min(Integer.MAX_VALUE, outer.ranks().max());
        return Region.all(sub.call().collective())
                .exactly(COMMUTATIVE, 1)
                .narrow(
                        RANKS,
                        sub.isWithinNode()
                                ? Interval.upTo(layout.ranksPerNode())
                                : sub.isAcrossNodes() ? Interval.upTo(layout.nodes((int) most)) : outer.ranks());
    }

    /** The calls of a region whose sub-call of that kind, set-up aside, lies in another region. */
    public List<Callers> callers(Region outer, HanChoice choice, SubCall sub, Region inner) {
        List<Callers> callers = new ArrayList<>();
        if (sub.extent() == Extent.FIXED) {
            if (inner.interval(BLOCK_BYTES).contains(sub.call().blockBytes())) {
                add(settingUp(outer, sub, inner, false), false, callers);
            }
            return callers;
        }
        Region placed = withSubRanks(outer, sub, inner.ranks()).narrow(TYPE_BYTES, inner.interval(TYPE_BYTES));
        boolean some = !inner.conditions().isEmpty();
        if (!outer.collective().hasTwoSides()) {
            segments(placed, choice, sub.extent(), inner.interval(BLOCK_BYTES), some, callers);
            return callers;
        }
        Interval blocks = inner.interval(BLOCK_BYTES);
        Interval totals = inner.interval(TOTAL_BYTES);
        if (sub.extent() == ALL_BLOCKS) {
            add(placed.narrow(TOTAL_BYTES, blocks), some, callers);
            return callers;
        }
        // A block times the ranks of a node is the total within a node, and the block across nodes.
        Interval ofNode = sub.isWithinNode() ? totals : blocks;
        Region sized = sub.isWithinNode() ? placed.narrow(BLOCK_BYTES, blocks) : placed.narrow(TOTAL_BYTES, totals);
        int most = layout.ranksPerNode();
        if (ofNode.equals(Interval.ALL) || !layout.isByNode()) {
            add(sized.narrow(BLOCK_BYTES, ofNode.dividedBy(most)), some, callers);
            return callers;
        }
        for (int size = most / 2 + 1; size <= most; size++) {
            add(withNodeOf(sized, Interval.of(size)).narrow(BLOCK_BYTES, ofNode.dividedBy(size)), some, callers);
        }
        return callers;
    }

    /** The calls of a region that make such a call of a fixed size in another region. Only their ranks matter. */
    Region settingUp(Region outer, SubCall sub, Region inner, boolean growsWithRanks) {
        long bytes = sub.call().blockBytes();
        if (growsWithRanks) {
            return withSubRanks(outer, sub, inner.ranks())
                    .narrow(RANKS, inner.interval(BLOCK_BYTES).dividedBy(2L * Integer.BYTES));
        }
        Interval ranks = inner.ranks().intersect(inner.interval(TOTAL_BYTES).dividedBy(Math.max(1, bytes)));
        Region callers = outer;
        for (Condition condition : inner.conditions()) {
            long count = sub.call().count();
            if (condition.equals(Condition.Line.COUNT_BELOW_RANKS)) {
                ranks = ranks.intersect(Interval.from(count + 1));
            } else if (condition.negate().equals(Condition.Line.COUNT_BELOW_RANKS)) {
                ranks = ranks.intersect(Interval.upTo(count));
            } else if (condition.measure() == RANKS && layoutOf(sub).equals(layout)) {
                callers = callers.narrow(condition);
            }
        }
        return withSubRanks(callers, sub, ranks);
    }

    /** The conditions on the ranks that change what han makes of an error. A listed layout has one number of ranks. */
    List<Condition> shapes() {
        int most = layout.ranksPerNode();
        return !listedSizes.isEmpty() || most < 2
                ? List.of()
                : List.of(
                        layout.isByNode() ? new DealtEvenly(most, true) : new MultipleOf(most, true),
                        new NodeOf(layout, Interval.of(1), true));
    }

    private Region withSubRanks(Region outer, SubCall sub, Interval ranks) {
        if (sub.isWithinNode()) {
            return withNodeOf(outer, ranks);
        }
        if (!sub.isAcrossNodes()) {
            return outer.narrow(RANKS, ranks);
        }
        long most = layout.ranksPerNode();
        return listedSizes.isEmpty()
                ? outer.narrow(RANKS, new Interval((ranks.min() - 1) * most + 1, ranks.max() * most))
                : onlyIf(outer, ranks.contains(layout.nodes(layout.listedRanks().orElseThrow())));
    }

    private Region withNodeOf(Region outer, Interval sizes) {
        int most = layout.ranksPerNode();
        if (!listedSizes.isEmpty() || sizes.isEmpty() || sizes.min() > most) {
            return onlyIf(outer, listedSizes.stream().anyMatch(sizes::contains));
        }
        boolean always = sizes.contains(most) && (!layout.isByNode() || sizes.min() <= most / 2 + 1);
        return always ? outer : outer.narrow(new NodeOf(layout, sizes.intersect(Interval.upTo(most)), true));
    }

    private static Region onlyIf(Region region, boolean holds) {
        return holds ? region : region.atMost(RANKS, 0);
    }

    /** A segment is the segment size rounded to whole elements, so by half a type at most; a larger type is not cut. */
    private static void segments(
            Region outer, HanChoice choice, Extent extent, Interval bytes, boolean some, List<Callers> callers) {
        long full = choice.segmentBytes();
        if (extent != LAST_SEGMENT && (full == 0 || (bytes.min() <= 1 && bytes.isEndless()))) {
            add(outer.narrow(BLOCK_BYTES, bytes), some, callers);
            return;
        }
        Region cut = outer.atLeast(BLOCK_BYTES, full + 1).atMost(TYPE_BYTES, full);
        long sureTypeBytes =
                bytes.contains(full) ? 2 * Math.min(full - bytes.min(), Math.min(full, bytes.max() - full)) + 1 : 0;
        long away = Math.max(bytes.min() - full, extent == SEGMENT ? full - bytes.max() : 0);
        Region periodic = cut.atLeast(TYPE_BYTES, Math.max(2 * away, sureTypeBytes + 1));
        segmentedInto(periodic, choice, extent, bytes)
                .ifPresent(call -> callers.add(new Callers(periodic, true, call)));
        if (extent == LAST_SEGMENT) {
            return;
        }
        Region whole = outer.narrow(BLOCK_BYTES, bytes);
        add(whole.atMost(BLOCK_BYTES, full), some, callers);
        add(whole.atLeast(TYPE_BYTES, full + 1), some, callers);
        add(cut.atMost(TYPE_BYTES, sureTypeBytes), some, callers);
        for (long type = 2; type <= LARGEST_PREDEFINED_TYPE_BYTES && bytes.contains(full); type *= 2) {
            add(onlyIf(cut, type > sureTypeBytes && full % type == 0).exactly(TYPE_BYTES, type), some, callers);
        }
    }

    /** A call of a region whose full or last segment has one of these sizes. */
    static Optional<Call> segmentedInto(Region region, HanChoice choice, Extent extent, Interval bytes) {
        Call least = region.smallestCall().orElse(null);
        if (least == null) {
            return Optional.empty();
        }
        long first = least.typeBytes();
        for (long type : LongStream.concat(
                        LongStream.range(first, first + TRIED_TYPES), LongStream.of(bytes.min() / 2 + 1))
                .toArray()) {
            long full = choice.elementsPerSegment(Integer.MAX_VALUE, type);
            long last =
                    extent == SEGMENT ? full : Math.max(1, bytes.dividedBy(type).min());
            long count = Math.max(1, -Math.floorDiv(last - (least.blockBytes() + type - 1) / type, full)) * full + last;
            if (last <= full && count <= Integer.MAX_VALUE && bytes.contains(last * type)) {
                Call call = Call.of(region.collective(), least.commSize(), (int) count, type);
                if (region.contains(call)) {
                    return Optional.of(call);
                }
            }
        }
        return Optional.empty();
    }

    /** The example has data if it can, since without any a dropped error does no harm. */
    private static void add(Region region, boolean some, List<Callers> callers) {
        region.withData()
                .smallestCall()
                .or(region::smallestCall)
                .ifPresent(call -> callers.add(new Callers(region, some, call)));
    }
}
