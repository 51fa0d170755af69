package org.collsim.select;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallback;
import org.collsim.catalogue.Routine;
import org.collsim.catalogue.SubCall;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Prognosis.Trouble;

/**
 * The regions in which calls fail, in their own algorithm or in a sub-call. This knows where a verdict can change, and
 * leaves the verdict to the {@link Prognosis}. Known faults that hit scattered calls are no regions. Not thread-safe.
 */
public final class FailingRegions {
    /** Calls that all fail alike. */
    public record Failing(Region region, Trouble trouble) {}

    /** What an algorithm does in some calls. The sub-calls are those of the smallest. */
    private record Behaviour(Region region, Optional<AlgorithmFailure> failure, List<SubCall> subCalls) {
        boolean actsLike(Behaviour other) {
            return failure.equals(other.failure) && shapes().equals(other.shapes());
        }

        private List<String> shapes() {
            return subCalls.stream()
                    .map(sub -> sub.call().name() + sub.on() + sub.extent())
                    .toList();
        }
    }

    /** All that the hazards and fallbacks of a call of ordinary size depend on. */
    private static final List<Condition> CUTS = List.of(
            Condition.NON_COMMUTATIVE,
            new Condition.Limit(Measure.TYPE_BYTES, 1, true),
            new Condition.Limit(Measure.RANKS, 3, true),
            Condition.Line.COUNT_BELOW_RANKS);

    private final Selector selector;
    private final Release release;
    private final Map<Routine, List<Behaviour>> pieces = new HashMap<>();
    private final Map<Collective, Boolean> failsAnywhere = new EnumMap<>(Collective.class);

    public FailingRegions(Selector selector) {
        this.selector = selector;
        release = selector.release();
    }

    /** The failing parts of a region. They may overlap; the later one is then what the call meets. */
    public List<Failing> in(Region region) {
        List<Failing> failing = new ArrayList<>();
        selector.split(region, cell -> examine(cell, failing));
        return failing;
    }

    private void examine(Cell cell, List<Failing> failing) {
        Selection selection = cell.selection();
        Collective collective = cell.region().collective();
        Routine routine = selection.routine().orElse(null);
        if (routine == null) {
            Trouble.of(release, collective, selection)
                    .ifPresent(trouble -> failing.add(new Failing(cell.region(), trouble)));
            return;
        }
        if (!(routine instanceof Choice) && selection.component().equals("han")) {
            return;
        }
        for (Behaviour piece : pieces.computeIfAbsent(routine, key -> notable(key, collective))) {
            Region both = cell.region().intersect(piece.region);
            if (!both.isEmpty()) {
                piece.failure.ifPresent(
                        failure -> failing.add(new Failing(both, Trouble.of(collective, selection, failure))));
                piece.subCalls.forEach(sub -> follow(both, sub, failing));
            }
        }
    }

    private List<Behaviour> notable(Routine routine, Collective collective) {
        List<Behaviour> all = new ArrayList<>(cut(routine, Region.all(collective), 0));
        all.removeIf(piece -> piece.failure.isEmpty() && piece.subCalls.isEmpty());
        return all;
    }

    /** Makes each of the cuts from that one on, where it matters. */
    private List<Behaviour> cut(Routine routine, Region region, int next) {
        Call smallest = region.smallestCall().orElse(null);
        if (smallest == null) {
            return List.of();
        }
        if (next == CUTS.size()) {
            List<Fallback> chain = routine.fallbacks(release, smallest, 0);
            Routine running =
                    chain.isEmpty() ? routine : chain.get(chain.size() - 1).to();
            return List.of(new Behaviour(
                    region,
                    running.failure(release, smallest)
                            .filter(failure -> !failure.hazard().isScattered()),
                    running.subCalls(release, smallest)));
        }
        List<Behaviour> within = cut(routine, region.narrow(CUTS.get(next)), next + 1);
        List<Behaviour> both =
                new ArrayList<>(cut(routine, region.narrow(CUTS.get(next).negate()), next + 1));
        both.addAll(within);
        return both.stream().allMatch(both.get(0)::actsLike)
                ? List.of(new Behaviour(region, both.get(0).failure, both.get(0).subCalls))
                : both;
    }

    private void follow(Region outer, SubCall sub, List<Failing> failing) {
        Collective called = sub.call().collective();
        if (!failsAnywhere.containsKey(called)) {
            failsAnywhere.put(called, !in(Region.all(called)).isEmpty());
        }
        if (!failsAnywhere.getOrDefault(called, false)) {
            return;
        }
        boolean allBlocks = sub.extent() == SubCall.Extent.ALL_BLOCKS;
        Region reach = Region.all(called)
                .narrow(Measure.RANKS, outer.ranks())
                .narrow(Measure.BLOCK_BYTES, outer.interval(allBlocks ? Measure.TOTAL_BYTES : Measure.BLOCK_BYTES));
        for (Failing inner : in(reach)) {
            Region callers = callersOf(inner.region, outer, allBlocks);
            callers.smallestCall()
                    .flatMap(call -> Prognosis.of(selector, call).trouble())
                    .filter(trouble -> !trouble.path().isEmpty())
                    .ifPresent(trouble -> failing.add(new Failing(callers, trouble)));
        }
    }

    /** The calls of a region whose sub-call lies in another. */
    private static Region callersOf(Region inner, Region outer, boolean allBlocks) {
        Region callers = outer.narrow(Measure.RANKS, inner.ranks())
                .narrow(
                        Measure.COMMUTATIVE,
                        inner.collective().isReduction() ? inner.interval(Measure.COMMUTATIVE) : Interval.ALL)
                .narrow(Measure.TYPE_BYTES, inner.interval(Measure.TYPE_BYTES))
                .narrow(allBlocks ? Measure.TOTAL_BYTES : Measure.BLOCK_BYTES, inner.interval(Measure.BLOCK_BYTES))
                .narrow(Measure.TOTAL_BYTES, inner.interval(Measure.TOTAL_BYTES))
                .narrow(Measure.TYPE_BYTES_TIMES_RANKS, inner.interval(Measure.TYPE_BYTES_TIMES_RANKS));
        for (Condition condition : inner.conditions()) {
            callers = condition.measure() == Measure.RANKS || !allBlocks ? callers.narrow(condition) : callers;
        }
        return callers;
    }
}
