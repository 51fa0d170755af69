package org.collsim.check.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazards;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Cell;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** The regions in which calls fail, in their own algorithm or in a collective that it calls, for one operation. */
final class Failures {
    /** Calls that all fail alike. */
    record Failing(Region region, DecisionMap.Failure failure) {}

    private static final Interval MORE_RANKS = Interval.from(3);

    private final Selector selector;
    private final Release release;
    private final boolean commutative;
    private final boolean exact;
    private final Map<Choice, List<Failing>> hazards = new HashMap<>();
    private final Map<Region, List<Failing>> known = new HashMap<>();

    /** @param exact false to include the small counts for which an unsafe algorithm falls back to a safe one */
    Failures(Selector selector, boolean commutative, boolean exact) {
        this.selector = selector;
        this.commutative = commutative;
        this.exact = exact;
        release = selector.release();
    }

    /** They may overlap; the later one is then what the call meets. */
    List<Failing> of(Collective collective, Interval ranks) {
        Region calls = Region.all(collective)
                .narrow(Measure.RANKS, ranks)
                .narrow(Measure.COMMUTATIVE, Interval.of(commutative || !collective.isReduction() ? 1 : 0));
        List<Failing> failing = known.get(calls);
        if (failing == null) {
            failing = new ArrayList<>();
            for (Cell cell : selector.cells(calls)) {
                addOwn(cell, failing);
            }
            for (Collective inner : called(collective)) {
                for (Failing nested : of(inner, ranks)) {
                    addNested(calls, nested, failing);
                }
            }
            known.put(calls, failing);
        }
        return failing;
    }

    private static List<Collective> called(Collective collective) {
        return switch (collective) {
            case ALLGATHER -> List.of(Collective.BCAST, Collective.GATHER);
            case ALLGATHERV -> List.of(Collective.BCAST);
            case ALLREDUCE -> List.of(Collective.REDUCE, Collective.BCAST, Collective.ALLGATHER);
            case REDUCE_SCATTER -> List.of(Collective.REDUCE);
            case REDUCE_SCATTER_BLOCK -> List.of(Collective.REDUCE, Collective.SCATTER);
            default -> List.of();
        };
    }

    private void addOwn(Cell cell, List<Failing> failing) {
        if (cell.selection() instanceof Selection.Tuned tuned) {
            for (Failing hazard : hazards.computeIfAbsent(tuned.choice(), this::hazardsOf)) {
                Region both = cell.region().intersect(hazard.region);
                if (!both.isEmpty()) {
                    failing.add(new Failing(both, hazard.failure));
                }
            }
        } else if (!(cell.selection() instanceof Selection.Elsewhere)) {
            Prognosis.of(selector, cell.region().smallestCall().orElseThrow())
                    .trouble()
                    .ifPresent(trouble -> failing.add(
                            new Failing(cell.region(), new DecisionMap.Failure(trouble.outcomes(), trouble.why()))));
        }
    }

    /** For a call of ordinary size, a hazard depends on two things only: whether ranks exceed 2, and the count. */
    private List<Failing> hazardsOf(Choice choice) {
        Collective collective = choice.algorithm().collective();
        Optional<DecisionMap.Failure> onMore = hazard(choice, 3, 3);
        if (onMore.isEmpty()) {
            return List.of();
        }
        Region region = Region.all(collective);
        region = hazard(choice, 2, 2).isPresent() ? region : region.narrow(Measure.RANKS, MORE_RANKS);
        region = exact && hazard(choice, 3, 1).isEmpty()
                ? region.narrow(Condition.Line.COUNT_BELOW_RANKS.negate())
                : region;
        return List.of(new Failing(region, onMore.get()));
    }

    private Optional<DecisionMap.Failure> hazard(Choice choice, int ranks, int count) {
        Call call = Call.of(choice.algorithm().collective(), ranks, count, 1).withCommutative(commutative);
        return Hazards.of(release, Fallbacks.executed(release, choice, call, 0), call)
                .map(failure -> new DecisionMap.Failure(failure.outcomes(), failure.why()));
    }

    private void addNested(Region calls, Failing nested, List<Failing> failing) {
        Region inner = nested.region;
        // The inner call moves the outer one's block, or all its blocks at once.
        boolean allBlocks =
                calls.collective().hasBlockPerRank() && !inner.collective().hasBlockPerRank();
        Region region = calls.narrow(Measure.RANKS, inner.ranks())
                .narrow(allBlocks ? Measure.TOTAL_BYTES : Measure.BLOCK_BYTES, inner.interval(Measure.BLOCK_BYTES))
                .narrow(Measure.TOTAL_BYTES, inner.interval(Measure.TOTAL_BYTES))
                .narrow(Measure.TYPE_BYTES_TIMES_RANKS, inner.interval(Measure.TYPE_BYTES_TIMES_RANKS));
        for (Condition condition : inner.conditions()) {
            region = condition.measure() == Measure.RANKS ? region.narrow(condition) : region;
        }
        for (Cell cell : selector.cells(region)) {
            if (calls(cell, inner.collective())) {
                String why = "in the " + inner.collective() + " that it calls, " + nested.failure.why();
                failing.add(new Failing(cell.region(), new DecisionMap.Failure(nested.failure.outcomes(), why)));
            }
        }
    }

    private boolean calls(Cell cell, Collective inner) {
        Call call = cell.region()
                .narrow(Measure.TYPE_BYTES, Interval.from(1))
                .smallestCall()
                .orElse(null);
        if (call != null) {
            for (Prognosis nested : Prognosis.of(selector, call).nested()) {
                if (nested.call().collective() == inner) {
                    return true;
                }
            }
        }
        return false;
    }
}
