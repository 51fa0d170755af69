package org.collsim.select;

import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.RETRY;
import static org.collsim.catalogue.SubCall.Extent.SET_UP;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.HanPieces.Callers;
import org.collsim.select.Interval.RankBand;
import org.collsim.select.Region.Cell;

/** The part of {@link FailingRegions} that follows han: its set-up, its own failures and its sub-calls. */
final class HanFailures {
    /** Set-up depends on the algorithm, and on whether the nodes are even. */
    private record SetUpKind(HanChoice choice, boolean even) {}

    private final FailingRegions regions;
    private final Selector selector;
    private final Layout layout;
    private final HanPieces pieces;
    private final Map<SetUpKind, List<Region>> failingSetUps = new HashMap<>();

    HanFailures(FailingRegions regions, Selector selector) {
        this.regions = regions;
        this.selector = selector;
        layout = selector.configuration().layout();
        pieces = new HanPieces(layout);
    }

    /** Adds the failures of a cell, unless han sets nothing up for it; says which. */
    boolean examine(Cell cell, List<Failing> failing) {
        Call least = cell.region().smallestCall().orElseThrow().withLayout(layout);
        Optional<HanFallback> hanFallback = selector.hanFallback(least).filter(HanFallback::followsSetUp);
        HanChoice choice = hanFallback
                .flatMap(HanFallback::entered)
                .or(cell.selection()::hanChoice)
                .orElse(null);
        if (choice == null) {
            return false;
        }
        List<Region> cuts = setUpFailures(choice, least);
        if (hanFallback.isPresent() && cuts.isEmpty()) {
            regions.examine(cell, hanFallback.get().isForAll() ? Communicator.WITHOUT_HAN : Communicator.SAME, failing);
            return true;
        }
        for (Region part : cutByRanks(cell.region(), cuts)) {
            // Without data a dropped error does no harm, so such calls get a verdict of their own.
            afterSetUp(new Cell(part.atLeast(TYPE_BYTES, 1), cell.selection()), failing);
            afterSetUp(new Cell(part.exactly(TYPE_BYTES, 0), cell.selection()), failing);
        }
        return true;
    }

    /** The numbers of ranks at which some call of the set-up fails. */
    private List<Region> setUpFailures(HanChoice choice, Call call) {
        return failingSetUps.computeIfAbsent(new SetUpKind(choice, layout.isEven(call.commSize())), kind -> {
            List<Region> cuts = new ArrayList<>();
            Region all = Region.all(choice.collective());
            for (SubCall sub : choice.setUp(selector.release(), call)) {
                int count = sub.call().count();
                boolean table = sub.isWithinNode() && count == 2L * call.commSize();
                Region reach = pieces.reach(all, sub)
                        .exactly(TYPE_BYTES, Integer.BYTES)
                        .narrow(COUNT, table ? Interval.ALL : Interval.of(count));
                for (Failing inner : failuresOf(sub, reach)) {
                    cuts.add(pieces.settingUp(all, sub, inner.region(), table));
                }
            }
            return cuts;
        });
    }

    /** Libnbc, which has the non-blocking ones, has no failures. */
    private List<Failing> failuresOf(SubCall sub, Region reach) {
        return sub.call().blocking()
                ? regions.on(sub.on(), pieces.layoutOf(sub)).in(reach)
                : List.of();
    }

    /** Parts that lie wholly inside or outside each of the cuts. */
    private List<Region> cutByRanks(Region region, List<Region> cuts) {
        List<Region> parts = new ArrayList<>();
        for (RankBand<Region> band : RankBand.cut(region.ranks(), cuts, Region::ranks)) {
            Set<Condition> conditions = new LinkedHashSet<>(band.things().isEmpty() ? List.of() : pieces.shapes());
            band.things().forEach(cut -> conditions.addAll(cut.conditions()));
            List<Region> own = List.of(region.narrow(RANKS, band.ranks()));
            for (Condition condition : conditions) {
                own = own.stream()
                        .flatMap(part -> part.cutBy(condition).stream())
                        .toList();
            }
            parts.addAll(own);
        }
        return parts;
    }

    /** Set-up ends alike in all of the cell, so one call tells who serves it. */
    private void afterSetUp(Cell cell, List<Failing> failing) {
        Region region = cell.region();
        CallTree first =
                region.smallestCall().map(call -> CallTree.of(selector, call)).orElse(null);
        if (first == null) {
            return;
        }
        HanChoice choice = first.root().running().orElse(null) instanceof HanChoice han ? han : null;
        CallFailure failure = first.failure().orElse(null);
        if (failure != null
                && (failure.isDirect()
                        ? choice != null
                                && failure.fault()
                                        .filter(HanFailures::needsCertainSizes)
                                        .isEmpty()
                        : failure.path().getFirst().extent() == SET_UP)) {
            failing.add(new Failing(region, failure));
        } else if (choice != null) {
            followSubCalls(region, choice, failing);
        } else if (first.hanFallback().filter(HanFallback::isForAll).isPresent()) {
            confirmAll(regions.on(Communicator.WITHOUT_HAN, layout).in(region), failing);
        } else {
            regions.examine(cell, Communicator.SAME, failing);
        }
    }

    private static boolean needsCertainSizes(KnownFault fault) {
        return fault == HanFault.COUNT_OVERFLOW || fault == HanFault.ALLREDUCE_LAST_SEGMENT;
    }

    private void followSubCalls(Region region, HanChoice choice, List<Failing> failing) {
        if (choice.segmentBytes() > 0
                && choice.collective() == ALLREDUCE
                && HanFault.ALLREDUCE_LAST_SEGMENT.isIn(selector.release())) {
            Region cut = region.atLeast(BLOCK_BYTES, choice.segmentBytes() + 1);
            HanPieces.segmentedInto(cut, choice, LAST_SEGMENT, Interval.ALL)
                    .ifPresent(call -> regions.confirm(cut, true, call, failing));
        }
        for (SubCall sub : pieces.kinds(selector.release(), choice, region)) {
            for (Failing inner :
                    sub.extent() == RETRY ? List.<Failing>of() : failuresOf(sub, pieces.reach(region, sub))) {
                boolean retried = sub.onError() == OnError.RETRIED
                        && inner.failure().outcomes().stream().allMatch(Outcome::isError);
                for (Callers callers : pieces.callers(region, choice, sub, inner.region())) {
                    if (retried) {
                        confirmAll(regions.on(Communicator.BELOW_HAN, layout).in(callers.region()), failing);
                    } else {
                        regions.confirm(callers.region(), callers.some(), callers.example(), failing);
                    }
                }
            }
        }
    }

    private void confirmAll(List<Failing> candidates, List<Failing> failing) {
        candidates.forEach(each -> regions.confirm(each.region(), each.some(), each.example(), failing));
    }
}
