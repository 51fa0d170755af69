package org.collsim.check.search;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElseGet;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.KnownFault;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.check.map.Scope;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection.OtherComponent;

/** Finds the calls that fail: on the given layout, or else on one node and on the layouts that can differ from it. */
final class CallCheck {
    /** A way to make a row's calls: with some kind of arguments, on some layout. */
    private record Attempt(CallKind kind, FailureReporter reporter) {}

    private record Failed(Attempt attempt, BrokenCalls calls) {}

    private CallCheck() {}

    static void run(CheckContext context) {
        Map<KnownFault, Call> untunedFaults = new LinkedHashMap<>();
        for (View first : context.views) {
            List<FailureReporter> reporters =
                    new ArrayList<>(List.of(new FailureReporter(context, first, untunedFaults)));
            Layouts.worthTrying(context, first)
                    .forEach(view -> reporters.add(new FailureReporter(context, view, untunedFaults)));
            if (context.scope.profile().isPresent()) {
                profiled(context, reporters);
                nonBlocking(reporters.getFirst()); // no profile counts these
                continue;
            }
            reporters.forEach(reporter -> regions(reporter, first));
            nonBlocking(reporters.getFirst());
            // Further layouts are drawn only to reach failing regions.
            for (FailureReporter reporter : reporters.subList(0, Math.min(2, reporters.size()))) {
                UnusualCallCheck unusual = new UnusualCallCheck(reporter);
                FaultSearch faults = new FaultSearch(reporter);
                for (Collective collective : Collective.values()) {
                    List<Cell> cells = reporter.view.cells(collective);
                    if (!reporter.view.drawn || !tunedServesAlike(first, collective)) {
                        unusual.inTuned(collective, cells);
                        faults.inTuned(collective, cells);
                    }
                    for (Cell cell : cells) {
                        if (cell.selection().algorithm().orElse(null) instanceof HanChoice choice) {
                            unusual.inHan(cell.region(), choice);
                            faults.inHan(cell.region(), choice);
                        } else if (cell.selection() instanceof OtherComponent other
                                && other.algorithm().isEmpty()) {
                            reporter.unknown(FailureWords.plainest(cell.region()));
                        }
                    }
                }
            }
        }
        untunedFaults.forEach((fault, call) -> {
            Wording wording = FailureWords.wording(context.views.getFirst(), call, "");
            wording.witness()
                    .ifPresent(witness -> context.knownFaults.add(new FaultCase(fault, witness, wording.message())));
        });
        context.knownFaults.sort(comparing(
                        (FaultCase each) -> !each.witness().call().commutative())
                .thenComparingDouble(each -> (double) each.witness().call().blockBytes()
                        * each.witness().call().commSize()));
    }

    /** Whether tuned has every call on one node, and selects the same wherever the ranks are. */
    private static boolean tunedServesAlike(View oneNode, Collective collective) {
        return !Layouts.rulesSeeNodes(oneNode)
                && oneNode.cells(collective).stream()
                        .noneMatch(cell -> cell.selection().displacesTuned());
    }

    /** The calls that may end in another way than on one node; other collectives fail only if one of han's does. */
    private static Region unseen(FailureReporter reporter, View oneNode, Collective collective) {
        Region calls = reporter.context.calls(collective);
        if (!reporter.view.drawn || !tunedServesAlike(oneNode, collective)) {
            return calls;
        }
        return HanAlgorithm.of(reporter.context.release, collective).isEmpty()
                ? calls.atMost(RANKS, 0)
                : calls.exactly(COMMUTATIVE, 1);
    }

    /** Calls that fail although all ranks pass the same: on an id that does not exist, a hazard, or in a sub-call. */
    private static void regions(FailureReporter reporter, View oneNode) {
        Collective.ALL.stream()
                .flatMap(collective -> reporter.view.failing.in(unseen(reporter, oneNode, collective)).stream())
                .sorted(comparing(failing -> !failing.failure().isDirect()))
                .forEach(failing -> reporter.failure(example(failing), failing.failure()));
    }

    /** No file applies to these, but libnbc's parameters do. Its algorithms fail by the kind of call, from 3 ranks. */
    private static void nonBlocking(FailureReporter reporter) {
        CheckContext context = reporter.context;
        for (Collective collective : Collective.values()) {
            if (context.locationOf(NbcBasicParameters.algorithmName(collective)).isPresent()) {
                reporter.view.selector.splitNonBlocking(context.calls(collective), cell -> {
                    Region several = cell.region().atLeast(RANKS, 3);
                    Call call = FailureWords.plainest(several.isEmpty() ? cell.region() : several)
                            .nonBlocking();
                    Call plain = call.withCommon(Arguments.of(call.count(), FailureWords.NON_COMMUTATIVE_TYPE_BYTES));
                    context.kinds(collective).forEach(kind -> reporter.judge(kind, plain, Optional.empty()));
                });
            }
        }
    }

    private static boolean spreads(Layout layout, Call call) {
        int size = call.commSize();
        return !call.layout().isKnown() && layout.listedRanks().orElse(size) == size && layout.spansNodes(size);
    }

    private static Call example(Failing failing) {
        return failing.only().orElseGet(() -> FailureWords.plainest(failing.region()));
    }

    /**
     * Past {@link Profile#ROWS_TRIED_IN_EVERY_WAY}, a row is tried in every way only if it is the first of its sort. The others are tried
     * as they are, and in the way that failed worst for that first one.
     */
    private static void profiled(CheckContext context, List<FailureReporter> reporters) {
        Scope scope = context.scope;
        View own = reporters.getFirst().view;
        Map<List<Object>, List<Attempt>> telling = new HashMap<>();
        Map<Collective, List<Region>> failing = new EnumMap<>(Collective.class);
        int tried = 0;
        for (ProfiledCalls row : scope.profiled()) {
            Call call = row.call();
            List<Object> sort = ++tried <= Profile.ROWS_TRIED_IN_EVERY_WAY
                    ? List.of(tried)
                    : List.of(
                            call.collective(),
                            call.commSize(),
                            call.layout(),
                            call.buffers(),
                            call.typeBytes(),
                            row.kinds(),
                            row.bucket(),
                            own.selector.select(call).algorithm(),
                            failing
                                    .computeIfAbsent(
                                            call.collective(),
                                            each -> reporters.stream()
                                                    .flatMap(reporter ->
                                                            reporter.view.failing.in(context.calls(each)).stream())
                                                    .map(Failing::region)
                                                    .distinct()
                                                    .toList())
                                    .stream()
                                    .filter(region -> region.contains(call))
                                    .findFirst());
            Optional<Failed> failed = worst(
                    context, requireNonNullElseGet(telling.get(sort), () -> attempts(context, reporters, row)), row);
            telling.computeIfAbsent(
                    sort,
                    _ -> Stream.concat(
                                    attempts(context, reporters, row).stream().limit(1),
                                    failed.map(Failed::attempt).stream())
                            .distinct()
                            .toList());
            failed.filter(_ -> own.real).map(Failed::calls).ifPresent(context.broken::add);
        }
        scope.profile()
                .orElseThrow()
                .unseen(scope.maxRanks())
                .forEach(unseen -> worst(
                        context,
                        attempts(
                                context,
                                reporters.stream()
                                        .map(reporter -> reporter.remarking(unseen.reason()))
                                        .toList(),
                                unseen.calls()),
                        unseen.calls()));
    }

    private static List<Attempt> attempts(CheckContext context, List<FailureReporter> reporters, ProfiledCalls row) {
        return context.kinds(row.call().collective()).stream()
                .filter(row.kinds()::contains)
                .flatMap(kind -> reporters.stream()
                        .filter(reporter -> !reporter.view.drawn || spreads(reporter.view.layout(), row.call()))
                        .map(reporter -> new Attempt(kind, reporter)))
                .toList();
    }

    /** Tries each kind of a row's calls until one is an error, so that a warning cannot hide that. */
    private static Optional<Failed> worst(CheckContext context, List<Attempt> attempts, ProfiledCalls row) {
        Failed worst = null;
        for (Attempt attempt : attempts) {
            FailureReporter reporter = attempt.reporter;
            List<Call> calls = new ArrayList<>(row.samples());
            if (row.bucket().isPresent()) {
                reporter.view
                        .failing
                        .in(row.region().intersect(context.calls(row.call().collective())))
                        .forEach(failing -> calls.add(example(failing)));
            }
            for (Call call : calls) {
                Topic topic = reporter.judge(attempt.kind, call, Optional.empty());
                if (topic != null && (worst == null || topic.severity().compareTo(worst.calls.severity()) < 0)) {
                    worst = new Failed(
                            attempt,
                            new BrokenCalls(
                                    row,
                                    FailureWords.placed(reporter.view, attempt.kind.apply(call)),
                                    topic.code(),
                                    topic.severity()));
                    if (topic.severity() == ERROR) {
                        return Optional.of(worst);
                    }
                }
            }
            if (attempt.kind == attempts.getFirst().kind) {
                reporter.unknown(row.call());
            }
        }
        return Optional.ofNullable(worst);
    }
}
