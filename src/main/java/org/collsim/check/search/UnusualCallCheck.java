package org.collsim.check.search;

import static java.util.Comparator.comparingLong;
import static org.collsim.check.Code.RANK_DISAGREEMENT;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Severity;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Condition;
import org.collsim.select.HanPieces;
import org.collsim.select.HanPieces.Callers;
import org.collsim.select.Interval;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;

/**
 * The {@link CallKind}s whose ranks or sides pass different arguments, and so select, segment or size their messages
 * differently. Some algorithms happen to understand each other, so only executing a call tells whether it fails.
 */
final class UnusualCallCheck {
    /** Trees differ from each other, and from a flat pattern, only on several ranks. */
    private static final List<Integer> TRIED_RANKS = List.of(2, 4, 8);

    /** How many cells of one sort are tried before the rest count as harmless too. */
    private static final int MAX_TRIALS = 6;

    private static final int MAX_TRIALS_THROUGH_HAN = 2;

    /** Cells that act alike: their algorithm, and that for size 0, which ignored arguments often get. */
    private record Sort(
            String route, CallKind kind, TunedAlgorithm algorithm, boolean segmented, int firstId, long mostRanks) {}

    private final FailureReporter reporter;
    private final CheckContext context;
    private final View view;
    private final Map<Sort, Integer> trials = new HashMap<>();
    private final Map<Sort, Topic> failing = new HashMap<>();

    UnusualCallCheck(FailureReporter reporter) {
        this.reporter = reporter;
        context = reporter.context;
        view = reporter.view;
    }

    void inTuned(Collective collective, List<Cell> cells) {
        for (CallKind kind : view.touches(collective) ? kinds(collective) : List.<CallKind>of()) {
            Map<Interval, List<Cell>> ofSizeZero = new HashMap<>();
            for (Cell cell : cells) {
                if (firstId(cell) != 0 || severity(kind, collective) != ERROR) {
                    examine("", kind, cell, firstId(cell), Optional::of);
                    continue;
                }
                // The default for size 0 changes with the ranks, so each of its algorithms needs trials of its own.
                for (Cell zero : ofSizeZero.computeIfAbsent(
                        cell.region().ranks(),
                        ranks -> view.selector.cells(
                                Region.all(collective).narrow(RANKS, ranks).exactly(BLOCK_BYTES, 0)))) {
                    Region part = cell.region().narrow(RANKS, zero.region().ranks());
                    if (!part.isEmpty()) {
                        examine(
                                "",
                                kind,
                                new Cell(part, cell.selection()),
                                zero.selection()
                                        .tunedChoice()
                                        .map(own -> own.algorithm().id())
                                        .orElse(0),
                                Optional::of);
                    }
                }
            }
        }
    }

    /** The ranks' arguments pass through han to its sub-calls, so each cell of those is tried with a call that leads to it. */
    void inHan(Region region, HanChoice choice) {
        List<CallKind> kinds = kinds(region.collective());
        Layout layout = view.layout();
        HanPieces pieces = new HanPieces(layout);
        for (SubCall sub : kinds.isEmpty() ? List.<SubCall>of() : pieces.kinds(context.release, choice, region)) {
            if (!sub.call().blocking()
                    || sub.extent() == Extent.LAST_SEGMENT
                    || sub.extent() == Extent.FIXED
                    || !view.touches(sub.call().collective())) {
                continue;
            }
            String route = choice + sub.describe();
            boolean oneSize = sub.isWithinNode() || layout.isListed();
            Region reach = pieces.reach(region, sub)
                    .narrow(RANKS, oneSize ? Interval.of(sub.call().commSize()) : Interval.ALL);
            for (Cell cell :
                    view.failing.on(sub.on(), pieces.layoutOf(sub)).selector().cells(reach)) {
                Function<Call, Optional<Call>> caller = inner -> pieces
                        .callers(
                                region,
                                choice,
                                sub,
                                cell.region()
                                        .exactly(RANKS, inner.commSize())
                                        .exactly(TYPE_BYTES, inner.typeBytes())
                                        .atLeast(BLOCK_BYTES, inner.blockBytes()))
                        .stream()
                        .map(Callers::example)
                        .min(comparingLong(FailureWords::size));
                kinds.forEach(kind -> examine(route, kind, cell, firstId(cell), caller));
            }
        }
    }

    private List<CallKind> kinds(Collective collective) {
        return context.kinds(collective).stream()
                .filter(kind ->
                        !collective.isReduction() && kind.ruledOutBy(collective).isPresent())
                .toList();
    }

    private static int firstId(Cell cell) {
        return cell.selection() instanceof Selection.Tuned tuned && tuned.origin() instanceof FromRule rule
                ? rule.block().rules().getFirst().algorithm()
                : -1;
    }

    private static Severity severity(CallKind kind, Collective collective) {
        return kind.ruledOutBy(collective).equals(Optional.of(Assumption.SAME_ARGUMENTS))
                ? Severity.ofFailing(kind.apply(Call.of(collective, 2, 2, 2)))
                : WARNING;
    }

    /** @param caller gives the application's call that leads to one of the cell's */
    private void examine(String route, CallKind kind, Cell cell, int firstId, Function<Call, Optional<Call>> caller) {
        if (!(cell.selection() instanceof Selection.Tuned tuned)) {
            return;
        }
        Topic disagreement =
                new Topic(RANK_DISAGREEMENT, severity(kind, cell.region().collective()), "");
        if (context.location(tuned)
                .filter(location -> context.findings.isOld(disagreement, location))
                .isPresent()) {
            return; // it must not use up the trials of a new one
        }
        Sort sort = new Sort(
                route,
                kind,
                tuned.choice().algorithm(),
                tuned.choice().segmentBytes() != 0,
                firstId,
                Math.min(4, cell.region().ranks().max()));
        int most = route.isEmpty() ? MAX_TRIALS : MAX_TRIALS_THROUGH_HAN;
        Topic known = failing.get(sort);
        if (known != null && trials.getOrDefault(sort, 0) >= most) {
            context.location(tuned)
                    .filter(location -> known.code() == RANK_DISAGREEMENT)
                    .ifPresent(location -> context.findings.addRepeat(known, location));
        } else if (trials.merge(sort, 1, Integer::sum) <= most) {
            for (Call inner : candidates(kind, tuned.choice(), cell.region())) {
                Topic topic = caller.apply(inner)
                        .map(plain -> reporter.judge(kind, plain, context.location(tuned)))
                        .orElse(null);
                if (topic != null) {
                    failing.put(sort, topic);
                    return;
                }
            }
        }
    }

    private static List<Call> candidates(CallKind kind, Choice choice, Region region) {
        Region sized = region.atLeast(TYPE_BYTES, kind == CallKind.RECEIVED_AS_BYTES ? 2 : 1);
        boolean regroups = kind == CallKind.ONE_BIG_ELEMENT || kind == CallKind.ONE_SENDS_BIG_ELEMENT;
        if (regroups) {
            long segmentBytes = Integer.toUnsignedLong(choice.segmentBytes());
            sized = sized.narrow(Condition.Line.COUNT_BELOW_RANKS.negate());
            Region segmented = sized.atLeast(BLOCK_BYTES, 2 * segmentBytes + 2);
            sized = segmented.isEmpty() ? sized.atLeast(BLOCK_BYTES, segmentBytes + 1) : segmented;
        }
        List<Call> calls = new ArrayList<>();
        for (int ranks : TRIED_RANKS) {
            if (calls.isEmpty() || calls.getLast().commSize() < ranks) {
                Region part = sized.atLeast(RANKS, ranks);
                part.smallestCall().ifPresent(calls::add);
                if (region.collective() == ALLGATHERV) {
                    // It looks up the send type times the receive counts, so a call lands in a rule above its own.
                    long most = Math.min(1 << 15, part.interval(BLOCK_BYTES).max());
                    part.exactly(COUNT, most)
                            .smallestCall()
                            .filter(call -> regroups)
                            .ifPresent(calls::add);
                    part.smallestCall()
                            .ifPresent(call -> calls.add(Call.of(
                                    call.collective(), call.commSize(), (call.count() + 1) / 2, call.typeBytes())));
                }
            }
        }
        return calls;
    }
}
