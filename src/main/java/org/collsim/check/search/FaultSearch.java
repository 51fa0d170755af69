package org.collsim.check.search;

import static org.collsim.check.Code.INTEGER_TRUNCATION;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.collsim.catalogue.AlgorithmFailure;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.catalogue.TunedFault;
import org.collsim.check.search.CheckContext.View;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Layout.Members;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selector;

/**
 * Finds small calls that meet the hazards which make no regions: faults of single releases, and 32-bit overflows. It
 * knows only where to look; whether a call fails is its tree's word.
 */
final class FaultSearch {
    /** Each of the next so many numbers of ranks, and of elements, is tried for a fault that small calls can meet. */
    private static final int NEARBY = 9;

    /** So many cells of each algorithm are searched. */
    private static final int MAX_CELLS = 12;

    private static final List<Long> TYPE_BYTES = List.of(1L, 8L);

    /** Beyond these, a product that wraps is a curiosity rather than a risk. */
    private static final int LIKELY_RANKS = 1 << 14;

    private static final long LIKELY_BYTES = 1L << 30;

    /** Above any size at which han changes its ways by itself. */
    private static final long LARGE_BYTES = 1 << 20;

    /** A layout is spelt out, and its roots are tried, up to so many ranks. */
    static final int MOST_LISTED = 1 << 12;

    /** An element of one byte cannot have a gap inside it. */
    private static final Interval DIVISIBLE_TYPES = Interval.from(2);

    private final FailureReporter reporter;
    private final CheckContext context;
    private final View view;
    private final Release release;
    private final List<TunedFault> faults;
    private final Map<TunedAlgorithm, Integer> searched = new EnumMap<>(TunedAlgorithm.class);
    private final Set<Choice> rings = new HashSet<>();

    FaultSearch(FailureReporter reporter) {
        this.reporter = reporter;
        context = reporter.context;
        view = reporter.view;
        release = context.release;
        faults = TunedFault.all().stream().filter(fault -> fault.isIn(release)).toList();
    }

    /** For each fault and each cell that selects one of its algorithms, reports the first call found. */
    void inTuned(Collective collective, List<Cell> cells) {
        List<TunedFault> own = faults.stream()
                .filter(fault -> fault.algorithms().stream().anyMatch(each -> each.collective() == collective))
                .toList();
        for (Cell cell : cells) {
            examine(cell, own);
            wrappingSegments(cell);
        }
    }

    /** Han's faults need a kind of call, a second segment, or an order of the ranks. */
    void inHan(Region cell, HanChoice choice) {
        Region region = cell.withData();
        for (long bytes : new TreeSet<>(List.of(0L, choice.segmentBytes() + 1, LARGE_BYTES))) {
            Region sized = region.atLeast(BLOCK_BYTES, bytes);
            Call least = sized.smallestCall().orElse(null);
            if (least == null) {
                return;
            }
            reporter.unknown(least);
            List<Call> plains = new ArrayList<>(placements(least));
            sized.narrow(Measure.TYPE_BYTES, DIVISIBLE_TYPES)
                    .smallestCall()
                    .ifPresent(call -> plains.addAll(placements(call)));
            for (Call plain : plains) {
                for (CallKind kind : context.kinds(region.collective())) {
                    if (choice.failure(release, kind.apply(plain))
                            .flatMap(AlgorithmFailure::fault)
                            .isPresent()) {
                        report(kind.apply(plain));
                    }
                }
            }
            if (bytes == 0) {
                if (region.collective().isReduction() && cell.contains(CallKind.EMPTY_TYPE.apply(least))) {
                    reporter.judge(CallKind.EMPTY_TYPE, least, Optional.empty()); // libnbc's chain, across the nodes
                }
                large(
                                region.exactly(RANKS, least.commSize()),
                                call -> choice.failure(release, call.placed(view.layout()))
                                        .filter(failure -> failure.hazard() == Hazard.COUNT_OVERFLOW)
                                        .isPresent())
                        .ifPresent(this::report);
            }
        }
    }

    /** The call on the view's layout with each place of the root; if any layout will do, also on two nodes out of order. */
    private List<Call> placements(Call call) {
        int size = call.commSize();
        List<Call> calls = new ArrayList<>(List.of(call.placed(view.layout())));
        if (!call.collective().hasTwoSides() || size > MOST_LISTED) {
            return calls;
        }
        if (view.drawn) {
            Call mirrored = call.withLayout(Layout.parse("a".repeat(size / 2 - 1) + "b".repeat(size / 2) + "a"));
            calls.add(call.withLayout(Layout.parse("ab".repeat(size / 2))));
            calls.add(call.collective().isRooted() ? mirrored.withRoot(size - 1) : mirrored);
            // The smallest layout on which the root's node has a number that is not its lowest rank, and another node
            // is scattered.
            calls.addAll(
                    call.collective().isTunable()
                            ? List.of()
                            : List.of(Call.of(call.collective(), 6, call.count(), call.typeBytes())
                                    .withRoot(3)
                                    .withLayout(Layout.parse("aabccb"))));
        } else if (call.collective().isRooted() && !view.layout().isConsecutive(size)) {
            Members node = view.layout().low(0, size);
            IntStream.range(1, node.size())
                    .forEach(place -> calls.add(calls.getFirst().withRoot(node.rankAt(place))));
        }
        return calls;
    }

    private boolean report(Call call) {
        Optional<CallFailure> failure = CallTree.of(view.selector, call)
                .failure()
                .filter(each -> each.fault().isPresent());
        failure.ifPresent(each -> reporter.fault(call, each));
        return failure.isPresent();
    }

    private void examine(Cell cell, List<TunedFault> own) {
        if (!(cell.selection().algorithm().orElse(null) instanceof Choice choice)) {
            return;
        }
        Region region = cell.region();
        List<TunedFault> reachable = own.stream()
                .filter(fault -> fault.algorithms().contains(choice.algorithm()))
                .toList();
        boolean open =
                region.interval(BLOCK_BYTES).isEndless() || region.ranks().max() > 1 << 10;
        boolean small = reachable.stream().anyMatch(FaultSearch::hitsSmallCalls);
        if (reachable.isEmpty()
                || !(open || small)
                || (cell.selection().decidedBy().orElse(null) instanceof FromRule
                        && !isLastRule(cell)
                        && searched.merge(choice.algorithm(), 1, Integer::sum) > MAX_CELLS)) {
            return;
        }
        for (TunedFault fault : reachable) {
            for (CallKind kind : context.kinds(region.collective())) {
                Predicate<Call> hits = plain -> hits(fault, choice, kind.apply(plain));
                Optional<Call> first = hitsSmallCalls(fault)
                        ? nearby(
                                fault.hazard() == Hazard.DATATYPE_LAYOUT
                                        ? region.narrow(Measure.TYPE_BYTES, DIVISIBLE_TYPES)
                                        : region,
                                hits)
                        : large(region, hits);
                if (first.isPresent() && report(kind.apply(first.get()))) {
                    break;
                }
            }
        }
    }

    private static boolean hitsSmallCalls(TunedFault fault) {
        return fault.hazard() == Hazard.RELEASE_BUG || fault.hazard() == Hazard.DATATYPE_LAYOUT;
    }

    private static boolean isLastRule(Cell cell) {
        return cell.region().interval(BLOCK_BYTES).isEndless()
                && cell.region().interval(TOTAL_BYTES).isEndless()
                && cell.region().ranks().reachesIntLimit();
    }

    private boolean hits(TunedFault fault, Choice choice, Call call) {
        return fault.hits(release, choice, call)
                && fault.strikes(release, Fallbacks.executed(release, choice, call, call.root()), call);
    }

    private static Optional<Call> nearby(Region region, Predicate<Call> hits) {
        Region sized = region.withData();
        Call least = sized.smallestCall().orElse(null);
        for (int step = 0; least != null && step < NEARBY; step++) {
            long count = least.count();
            for (long more = 0; more < 2 * NEARBY; more++) {
                // The second half starts at the number of ranks, below which many algorithms fall back.
                long elements = more < NEARBY ? count + more : Math.max(count, least.commSize()) + more - NEARBY;
                Call call = Call.of(
                                region.collective(),
                                least.commSize(),
                                (int) Math.min(elements, Integer.MAX_VALUE),
                                least.typeBytes())
                        .withCommutative(least.commutative());
                if (region.contains(call) && hits.test(call)) {
                    return Optional.of(call);
                }
            }
            least = sized.atLeast(RANKS, least.commSize() + 1L).smallestCall().orElse(null);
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
                        .withCommutative(region.interval(COMMUTATIVE).contains(1));
                long low = Math.max(0, bytes.min() - 1) / typeBytes;
                long high = Math.min(Integer.MAX_VALUE, bytes.max() / typeBytes);
                if (low < high && hits.test(call.apply((int) high))) {
                    while (high - low > 1) {
                        long middle = (low + high) / 2;
                        if (hits.test(call.apply((int) middle))) {
                            high = middle;
                        } else {
                            low = middle;
                        }
                    }
                    return Optional.of(call.apply((int) high));
                }
            }
        }
        return Optional.empty();
    }

    /** Ranks times elements per segment reaches 2^31 or 2^32: at each power of two of ranks, with the fewest elements. */
    private void wrappingSegments(Cell cell) {
        Choice choice = cell.selection().tunedChoice().orElse(null);
        if (choice == null
                || choice.algorithm() != TunedAlgorithm.ALLREDUCE_SEGMENTED_RING
                || context.location(cell.selection()).isEmpty()) {
            return;
        }
        wrapping(view.selector, choice, cell.region().atLeast(Measure.TYPE_BYTES, 1))
                .or(() -> rings.add(choice) ? wrapping(view.selector, choice, cell.region()) : Optional.empty())
                .ifPresent(call -> {
                    boolean likely = call.commSize() <= LIKELY_RANKS
                            && call.blockBytes() <= LIKELY_BYTES
                            && call.blockBytes() > 0;
                    reporter.report(
                            new FindingGroups.Topic(INTEGER_TRUNCATION, likely ? WARNING : NOTE, ""),
                            context.location(cell.selection()),
                            call,
                            "use ring, which does not segment, or a segment size below 2^31 / ranks");
                });
    }

    private static Optional<Call> wrapping(Selector selector, Choice choice, Region region) {
        long segmentBytes = choice.value(Knob.SEGMENT_SIZE);
        for (long ranks = 2; ranks <= Math.min(1 << 30, region.ranks().max()); ranks *= 2) {
            for (long elements : List.of((1L << 31) / ranks, (1L << 32) / ranks)) {
                Region at = region.exactly(RANKS, ranks);
                for (Interval counts : List.of(Interval.of(elements), Interval.from(elements))) {
                    Optional<Call> call = segmentBytes == 0 || segmentBytes >= elements
                            ? at.narrow(COUNT, counts).smallestCall()
                            : Optional.empty();
                    if (call.flatMap(each -> CallTree.of(selector, each).failure())
                            .flatMap(CallFailure::hazard)
                            .equals(Optional.of(Hazard.SEGMENT_PRODUCT_WRAPS))) {
                        return call;
                    }
                }
            }
        }
        return Optional.empty();
    }
}
