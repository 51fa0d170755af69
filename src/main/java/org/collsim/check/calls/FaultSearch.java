package org.collsim.check.calls;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.KnownFaults;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedFault;
import org.collsim.check.Subject;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Cell;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;

/**
 * Finds small calls that meet the hazards which make no regions: faults of single releases, and 32-bit overflows. It
 * knows only where to look; whether a call fails is its prognosis's word.
 */
final class FaultSearch {
    /** Each of the next so many numbers of ranks, and of elements, is tried for a fault that small calls can meet. */
    private static final int NEARBY = 9;

    /** So many cells of each algorithm are searched. */
    private static final int MAX_CELLS = 12;

    private static final List<Long> TYPE_BYTES = List.of(1L, 8L);

    private final Subject subject;
    private final Subject.View view;
    private final Release release;
    private final Map<TunedAlgorithm, Integer> searched = new EnumMap<>(TunedAlgorithm.class);
    private final List<Prognosis> found = new ArrayList<>();

    private FaultSearch(Subject subject, Subject.View view) {
        this.subject = subject;
        this.view = view;
        release = subject.release;
    }

    /** For each fault and each cell that selects one of its algorithms, the first call found. */
    static List<Prognosis> run(Subject subject, Subject.View view) {
        FaultSearch search = new FaultSearch(subject, view);
        List<TunedFault> faults = new ArrayList<>(KnownFaults.all());
        faults.removeIf(fault -> !subject.release.has(fault.releases()));
        for (Collective collective : Collective.values()) {
            List<TunedFault> own = faults.stream()
                    .filter(fault -> fault.algorithms().stream().anyMatch(each -> each.collective() == collective))
                    .toList();
            if (!own.isEmpty()) {
                view.cells(collective).forEach(cell -> search.examine(cell, own));
            }
        }
        return search.found;
    }

    private void examine(Cell cell, List<TunedFault> faults) {
        if (!(cell.selection().routine().orElse(null) instanceof Choice choice)) {
            return;
        }
        Region region = cell.region();
        List<TunedFault> reachable = faults.stream()
                .filter(fault -> fault.algorithms().contains(choice.algorithm()))
                .toList();
        boolean open = region.interval(Measure.BLOCK_BYTES).max() == Long.MAX_VALUE
                || region.ranks().max() > 1 << 10;
        boolean small = reachable.stream().anyMatch(fault -> KnownFaults.hazardOf(fault) == Hazard.MENDED_FAULT);
        if (reachable.isEmpty()
                || !(open || small)
                || (cell.selection().decidedBy().orElse(null) instanceof Origin.FromRule
                        && !isLastRule(cell)
                        && searched.merge(choice.algorithm(), 1, Integer::sum) > MAX_CELLS)) {
            return;
        }
        for (TunedFault fault : reachable) {
            for (CallKind kind : CallKind.of(region.collective(), subject.options.assumed())) {
                Predicate<Call> hits = plain -> hits(fault, choice, kind.apply(plain));
                Optional<Prognosis> first = (KnownFaults.hazardOf(fault) == Hazard.MENDED_FAULT
                                ? nearby(region, hits)
                                : large(region, hits))
                        .map(plain -> Prognosis.of(view.selector, kind.apply(plain)))
                        .filter(prognosis -> prognosis
                                .trouble()
                                .flatMap(Prognosis.Trouble::fault)
                                .isPresent());
                if (first.isPresent()) {
                    found.add(first.get());
                    break;
                }
            }
        }
    }

    private static boolean isLastRule(Cell cell) {
        return cell.region().interval(Measure.BLOCK_BYTES).max() == Long.MAX_VALUE
                && cell.region().interval(Measure.TOTAL_BYTES).max() == Long.MAX_VALUE
                && cell.region().ranks().max() >= Integer.MAX_VALUE;
    }

    private boolean hits(TunedFault fault, Choice choice, Call call) {
        return fault.hits(release, choice, call)
                && fault.strikes(release, Fallbacks.executed(release, choice, call, call.root()), call);
    }

    private static Optional<Call> nearby(Region region, Predicate<Call> hits) {
        Region sized =
                region.narrow(Measure.TYPE_BYTES, Interval.from(region.collective() == Collective.BARRIER ? 0 : 1));
        Call least = sized.smallestCall().orElse(null);
        for (int step = 0; least != null && step < NEARBY; step++) {
            long count = least.common().recvCount();
            for (long more = 0; more < 2 * NEARBY; more++) {
                // The second half starts at the number of ranks, below which many algorithms fall back.
                long elements = more < NEARBY ? count + more : Math.max(count, least.commSize()) + more - NEARBY;
                Call call = Call.of(
                                region.collective(),
                                least.commSize(),
                                (int) Math.min(elements, Integer.MAX_VALUE),
                                least.common().recvTypeBytes())
                        .withCommutative(least.commutative());
                if (region.contains(call) && hits.test(call)) {
                    return Optional.of(call);
                }
            }
            least = sized.narrow(Measure.RANKS, Interval.from(least.commSize() + 1L))
                    .smallestCall()
                    .orElse(null);
        }
        return Optional.empty();
    }

    /** An overflow holds from some count on, so the largest count tells whether there is one, and halving finds it. */
    private static Optional<Call> large(Region region, Predicate<Call> hits) {
        long most = region.ranks().max();
        for (long ranks = region.ranks().min();
                ranks <= most;
                ranks = ranks == most ? most + 1 : Math.min(most, ranks + Math.max(1, Long.highestOneBit(ranks) / 4))) {
            Interval bytes = region.blockBytesAt((int) ranks);
            for (long typeBytes : TYPE_BYTES) {
                int commSize = (int) ranks;
                IntFunction<Call> call = count -> Call.of(region.collective(), commSize, count, typeBytes)
                        .withCommutative(region.interval(Measure.COMMUTATIVE).contains(1));
                long low = Math.max(0, bytes.min() - 1) / typeBytes;
                long high = Math.min(Integer.MAX_VALUE, bytes.max() / typeBytes);
                if (low < high && hits.test(call.apply((int) high))) {
                    while (high - low > 1) {
                        long middle = (low + high) / 2;
                        boolean hit = hits.test(call.apply((int) middle));
                        high = hit ? middle : high;
                        low = hit ? low : middle;
                    }
                    return Optional.of(call.apply((int) high));
                }
            }
        }
        return Optional.empty();
    }
}
