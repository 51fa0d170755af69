package org.collsim.check.calls;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.han.HanAlgorithm;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.check.BrokenCalls;
import org.collsim.check.FaultCase;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.Subject.View;
import org.collsim.check.map.Scope;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.ProfiledCalls;
import org.collsim.select.Cell;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;
import org.collsim.select.Selection;

/** Finds the calls that fail: on the given layout, or else on one node and on the layouts that can differ from it. */
public final class CallCheck {
    private CallCheck() {}

    public static void run(Subject subject) {
        Map<KnownFault, Call> untunedFaults = new LinkedHashMap<>();
        for (View first : subject.views) {
            List<Blame> blames = new ArrayList<>(List.of(new Blame(subject, first, untunedFaults)));
            Layouts.worthTrying(subject, first).forEach(view -> blames.add(new Blame(subject, view, untunedFaults)));
            if (subject.options.scope().profile().isPresent()) {
                profiled(subject, blames);
                nonBlocking(blames.get(0)); // no profile counts these
                continue;
            }
            blames.forEach(blame -> regions(blame, first));
            nonBlocking(blames.get(0));
            // Further layouts are drawn only to reach failing regions.
            for (Blame blame : blames.subList(0, Math.min(2, blames.size()))) {
                UnusualCallCheck unusual = new UnusualCallCheck(blame);
                FaultSearch faults = new FaultSearch(blame);
                for (Collective collective : Collective.values()) {
                    List<Cell> cells = blame.view.cells(collective);
                    if (!blame.view.drawn || !tunedServesAlike(first, collective)) {
                        unusual.inTuned(collective, cells);
                        faults.inTuned(collective, cells);
                    }
                    for (Cell cell : cells) {
                        if (cell.selection().routine().orElse(null) instanceof HanChoice choice) {
                            unusual.inHan(cell.region(), choice);
                            faults.inHan(cell.region(), choice);
                        } else if (cell.selection() instanceof Selection.Elsewhere other
                                && other.routine().isEmpty()) {
                            blame.unknown(FailureWords.plainest(cell.region()));
                        }
                    }
                }
            }
        }
        untunedFaults.forEach((fault, call) -> {
            Wording wording = FailureWords.wording(subject.views.get(0), call, "");
            wording.witness()
                    .ifPresent(witness -> subject.knownFaults.add(new FaultCase(fault, witness, wording.message())));
        });
        subject.knownFaults.sort(Comparator.comparing(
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
    private static Region unseen(Blame blame, View oneNode, Collective collective) {
        Region calls = blame.subject.calls(collective);
        if (!blame.view.drawn || !tunedServesAlike(oneNode, collective)) {
            return calls;
        }
        return HanAlgorithm.of(blame.subject.release, collective).isEmpty()
                ? calls.narrow(Measure.RANKS, Interval.upTo(0))
                : calls.narrow(Measure.COMMUTATIVE, Interval.of(1));
    }

    /** Calls that fail although all ranks pass the same: on an id that does not exist, a hazard, or in a sub-call. */
    private static void regions(Blame blame, View oneNode) {
        Stream.of(Collective.values())
                .flatMap(collective -> blame.view.failing.in(unseen(blame, oneNode, collective)).stream())
                .sorted(Comparator.comparing(
                        failing -> !failing.trouble().path().isEmpty()))
                .forEach(failing -> blame.failure(example(failing), failing.trouble()));
    }

    /** No file applies to these, but libnbc's parameters do. Its algorithms fail by the kind of call, from 3 ranks. */
    private static void nonBlocking(Blame blame) {
        Subject subject = blame.subject;
        for (Collective collective : Collective.values()) {
            if (subject.spotOf(NbcBasicParameters.algorithmName(collective)).isPresent()) {
                blame.view.selector.splitNonBlocking(subject.calls(collective), cell -> {
                    Region several = cell.region().narrow(Measure.RANKS, Interval.from(3));
                    Call call = FailureWords.plainest(several.isEmpty() ? cell.region() : several)
                            .nonBlocking();
                    Call plain = call.withCommon(
                            Arguments.of(call.common().recvCount(), FailureWords.NON_COMMUTATIVE_TYPE_BYTES));
                    CallKind.of(collective, subject.options.assumed())
                            .forEach(kind -> blame.judge(kind, plain, Optional.empty()));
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

    private static void profiled(Subject subject, List<Blame> blames) {
        Scope scope = subject.options.scope();
        for (ProfiledCalls row : scope.profiled()) {
            worst(subject, blames, row)
                    .filter(unused -> blames.get(0).view.real)
                    .ifPresent(subject.broken::add);
        }
        scope.profile()
                .orElseThrow()
                .unseen(scope.maxRanks())
                .forEach(unseen -> worst(
                        subject,
                        blames.stream()
                                .map(blame -> blame.remarking(unseen.reason()))
                                .toList(),
                        unseen.calls()));
    }

    /** Tries each kind of a row's calls until one is an error, so that a warning cannot hide that. */
    private static Optional<BrokenCalls> worst(Subject subject, List<Blame> blames, ProfiledCalls row) {
        Collective collective = row.call().collective();
        Region region = row.region().intersect(subject.calls(collective));
        BrokenCalls worst = null;
        for (CallKind kind : CallKind.of(collective, subject.options.assumed())) {
            for (Blame blame : row.kinds().contains(kind) ? blames : List.<Blame>of()) {
                List<Call> calls = new ArrayList<>(row.samples());
                if (row.bucket().isPresent()) {
                    blame.view.failing.in(region).forEach(failing -> calls.add(example(failing)));
                }
                for (Call call : calls) {
                    Topic topic = blame.view.drawn && !spreads(blame.view.layout(), call)
                            ? null
                            : blame.judge(kind, call, Optional.empty());
                    if (topic != null && (worst == null || topic.severity().compareTo(worst.severity()) < 0)) {
                        worst = new BrokenCalls(
                                row, FailureWords.placed(blame.view, kind.apply(call)), topic.code(), topic.severity());
                        if (topic.severity() == Severity.ERROR) {
                            return Optional.of(worst);
                        }
                    }
                }
            }
        }
        blames.stream()
                .filter(blame -> !blame.view.drawn || spreads(blame.view.layout(), row.call()))
                .forEach(blame -> blame.unknown(row.call()));
        return Optional.ofNullable(worst);
    }
}
