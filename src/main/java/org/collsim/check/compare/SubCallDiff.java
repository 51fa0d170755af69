package org.collsim.check.compare;

import static org.collsim.catalogue.SubCall.Extent.SET_UP;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.compare.Diff.Difference.Side;
import org.collsim.check.compare.Diff.Difference.Within;
import org.collsim.check.map.Axis;
import org.collsim.check.map.Source;
import org.collsim.check.walk.HanParts;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.FailingRegions;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.HanPieces;
import org.collsim.select.HanPieces.Callers;
import org.collsim.select.Interval;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.Selector;

/** The differences below the surface: in the sub-calls of calls that han runs alike on both sides, and in its set-up. */
final class SubCallDiff {
    private static final int LARGEST_PREDEFINED_TYPE_BYTES = 32;

    private final FailingRegions before;
    private final FailingRegions after;
    private final HanParts first;
    private final HanParts second;
    private final Layout layout;
    private final HanPieces pieces;
    private final Map<List<?>, List<Difference>> known = new HashMap<>();

    SubCallDiff(Selector before, Selector after) {
        this.before = new FailingRegions(before);
        this.after = new FailingRegions(after);
        first = new HanParts(this.before);
        second = new HanParts(this.after);
        layout = before.configuration().layout();
        pieces = new HanPieces(layout);
    }

    List<Difference> in(List<Region> regions) {
        Map<Within, Set<Difference>> found = new LinkedHashMap<>();
        Consumer<Difference> add =
                each -> found.computeIfAbsent(each.within().orElseThrow(), any -> new LinkedHashSet<>())
                        .add(each);
        for (Region region : regions) {
            before.selector().split(region, was -> {
                if (was.selection().algorithm().orElse(null) instanceof HanChoice choice) {
                    after.selector().split(was.region(), is -> {
                        if (is.selection().algorithm().equals(Optional.of(choice))) {
                            subCalls(is.region(), choice, add);
                        }
                    });
                }
            });
            Stream.concat(before.in(region).stream(), after.in(region).stream())
                    .forEach(failing -> setUp(failing, add));
        }
        // Only a datatype larger than a segment reaches the rules for longer messages, so those count only if nothing
        // else does.
        Predicate<Difference> rare = each -> each.region().interval(TYPE_BYTES).min() > LARGEST_PREDEFINED_TYPE_BYTES;
        if (!found.values().stream().flatMap(Set::stream).allMatch(rare)) {
            found.values().forEach(alike -> alike.removeIf(rare));
        }
        return found.values().stream()
                .flatMap(alike ->
                        RegionMerger.merge(
                                List.copyOf(alike),
                                before.selector().release(),
                                after.selector().release())
                                .stream())
                .toList();
    }

    /** Set-up runs once, so what it selects counts only where it fails. */
    private void setUp(Failing failing, Consumer<Difference> add) {
        SubCall sub = failing.failure().path().stream().findFirst().orElse(null);
        if (sub != null && sub.extent() == SET_UP) {
            Side was = side(before, first, sub);
            Side is = side(after, second, sub);
            if (differ(was.selection(), is.selection())) {
                add.accept(new Difference(
                        failing.region(), was, is, Optional.of(new Within(HanParts.name(sub), failing.some()))));
            }
        }
    }

    private static Side side(FailingRegions whole, HanParts parts, SubCall sub) {
        Selector selector = parts.selectorOf(sub);
        Selection selection = whole.selector().hanIsOn() ? selector.select(sub.call()) : new Bypassed("not called");
        return new Side(selection, Source.of(selector.configuration(), selection));
    }

    private void subCalls(Region outer, HanChoice choice, Consumer<Difference> add) {
        Call largest = Axis.usual(outer.collective(), 1)
                .callAt(outer.collective(), outer.smallestCall().orElseThrow().commSize(), Long.MAX_VALUE);
        List<SubCall> others = second.of(choice, largest);
        for (SubCall sub : first.of(choice, largest)) {
            SubCall other = others.stream()
                    .filter(each -> HanParts.name(each).equals(HanParts.name(sub)))
                    .findFirst()
                    .orElseThrow();
            Region reach = pieces.reach(outer, sub);
            for (Difference inner : known.computeIfAbsent(
                    List.of(reach, sub.on(), other.on(), sub.call().blocking()),
                    any -> differences(sub, other, reach))) {
                boolean smaller = sub.isWithinNode()
                        && inner.region().ranks().max() < layout.ranksPerNode()
                        && !layout.isByNode();
                String name = smaller ? sub.call().name() + " within a smaller node" : HanParts.name(sub);
                for (Callers callers : callers(outer, choice, sub, inner.region())) {
                    add.accept(new Difference(
                            callers.region(),
                            inner.before(),
                            inner.after(),
                            Optional.of(new Within(name, callers.some()))));
                }
            }
        }
    }

    private List<Difference> differences(SubCall sub, SubCall other, Region reach) {
        Selector one = first.selectorOf(sub);
        Selector two = second.selectorOf(other);
        List<Difference> differences = new ArrayList<>();
        first.split(
                sub,
                reach,
                was -> second.split(other, was.region(), is -> {
                    if (differ(was.selection(), is.selection())) {
                        differences.add(new Difference(is.region(), Side.of(one, was), Side.of(two, is)));
                    }
                }));
        return RegionMerger.merge(differences, one.release(), two.release());
    }

    /** Sizes are those of a full segment of a type that divides it; only a very large type makes a longer one. */
    private List<Callers> callers(Region outer, HanChoice choice, SubCall sub, Region inner) {
        long full = choice.segmentBytes();
        Interval bytes = inner.interval(BLOCK_BYTES);
        Region calls = outer;
        Region sized = inner;
        if (full > 0 && bytes.min() > full) {
            calls = calls.atLeast(TYPE_BYTES, Math.min(bytes.min(), 2 * (bytes.min() - full)));
        }
        if (full > 0 && bytes.max() >= full) {
            sized = inner.with(BLOCK_BYTES, Interval.from(bytes.min()));
        }
        if (!sub.call().blocking() && outer.collective() == BCAST) {
            calls = calls.atLeast(BLOCK_BYTES, full > 0 ? full + 1 : Long.MAX_VALUE);
        }
        boolean some = (full > 0 && bytes.min() > full) || inner.limits(COUNT);
        return pieces.callers(calls, choice.withSegmentBytes(0), sub, sized).stream()
                .map(each -> new Callers(each.region(), each.some() || some, each.example()))
                .toList();
    }

    private boolean differ(Selection was, Selection is) {
        return !SameChoice.of(before.selector().release(), was)
                .equals(SameChoice.of(after.selector().release(), is));
    }
}
