package org.collsim.check.calls;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.Witness;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Cell;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.sim.verify.Trials;
import org.collsim.sim.verify.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The {@link CallKind}s whose ranks or sides pass different arguments, and so select, segment or size their messages
 * differently. Some algorithms happen to understand each other, so only executing a call tells whether it fails.
 */
public final class UnusualCallCheck {
    /** Trees differ from each other, and from a flat pattern, only on several ranks. */
    private static final List<Integer> TRIED_RANKS = List.of(2, 4, 8);

    /** How many cells of one sort are tried before the rest count as harmless too. */
    private static final int MAX_TRIALS = 6;

    /** Cells that act alike: their algorithm, and that of the rule for size 0, which ignored arguments often get. */
    private record Sort(CallKind kind, TunedAlgorithm algorithm, boolean segmented, int firstId, long mostRanks) {}

    private final Subject subject;
    private final Subject.View view;
    private final Map<Sort, Integer> trials = new HashMap<>();
    private final Map<Sort, Topic> failing = new HashMap<>();

    private UnusualCallCheck(Subject subject, Subject.View view) {
        this.subject = subject;
        this.view = view;
    }

    public static void run(Subject subject) {
        subject.views.forEach(view -> run(subject, view));
    }

    private static void run(Subject subject, Subject.View view) {
        UnusualCallCheck check = new UnusualCallCheck(subject, view);
        for (Collective collective : Collective.values()) {
            for (CallKind kind : CallKind.of(collective, subject.options.assumed())) {
                if (!collective.isReduction() && kind.ruledOutBy(collective).isPresent() && view.touches(collective)) {
                    view.cells(collective).forEach(cell -> check.examine(kind, cell));
                }
            }
        }
    }

    private void examine(CallKind kind, Cell cell) {
        if (!(cell.selection() instanceof Selection.Tuned tuned)) {
            return;
        }
        Sort sort = new Sort(
                kind,
                tuned.choice().algorithm(),
                tuned.choice().segmentBytes() != 0,
                tuned.origin() instanceof Origin.FromRule rule
                        ? rule.block().rules().get(0).algorithm()
                        : -1,
                Math.min(4, cell.region().ranks().max()));
        Topic known = failing.get(sort);
        if (known != null && trials.getOrDefault(sort, 0) >= MAX_TRIALS) {
            Subject.spot(tuned)
                    .filter(spot -> known.code() == Code.RANK_DISAGREEMENT)
                    .ifPresent(spot -> subject.findings.addRepeat(known, spot));
        } else if (trials.merge(sort, 1, Integer::sum) <= MAX_TRIALS) {
            for (Call plain : candidates(kind, tuned.choice(), cell.region())) {
                Topic topic = tryOut(kind, tuned, plain);
                if (topic != null) {
                    failing.put(sort, topic);
                    return;
                }
            }
        }
    }

    private static List<Call> candidates(CallKind kind, Choice choice, Region region) {
        Region sized = region.narrow(Measure.TYPE_BYTES, Interval.from(kind == CallKind.RECEIVED_AS_BYTES ? 2 : 1));
        boolean regroups = kind == CallKind.ONE_BIG_ELEMENT || kind == CallKind.ONE_SENDS_BIG_ELEMENT;
        if (regroups) {
            long segmentBytes = Integer.toUnsignedLong(choice.segmentBytes());
            sized = sized.narrow(Condition.Line.COUNT_BELOW_RANKS.negate());
            Region segmented = sized.narrow(Measure.BLOCK_BYTES, Interval.from(2 * segmentBytes + 2));
            sized = segmented.isEmpty()
                    ? sized.narrow(Measure.BLOCK_BYTES, Interval.from(segmentBytes + 1))
                    : segmented;
        }
        List<Call> calls = new ArrayList<>();
        for (int ranks : TRIED_RANKS) {
            if (calls.isEmpty() || calls.get(calls.size() - 1).commSize() < ranks) {
                Region part = sized.narrow(Measure.RANKS, Interval.from(ranks));
                part.smallestCall().ifPresent(calls::add);
                if (region.collective() == Collective.ALLGATHERV) {
                    // It looks up the send type times the receive counts, so a call lands in a rule above its own.
                    long most =
                            Math.min(1 << 15, part.interval(Measure.BLOCK_BYTES).max());
                    part.narrow(Measure.COUNT, Interval.of(most))
                            .smallestCall()
                            .filter(call -> regroups)
                            .ifPresent(calls::add);
                    part.smallestCall()
                            .ifPresent(call -> calls.add(Call.of(
                                    call.collective(),
                                    call.commSize(),
                                    (call.common().recvCount() + 1) / 2,
                                    call.common().recvTypeBytes())));
                }
            }
        }
        return calls;
    }

    /** Reports the call if it fails only because of its kind, and only with the user's settings. */
    private @Nullable Topic tryOut(CallKind kind, Selection.Tuned tuned, Call plain) {
        Call call = kind.apply(plain);
        Prognosis prognosis = Prognosis.of(view.selector, call);
        Prognosis.Trouble trouble = prognosis.trouble().orElse(null);
        if (trouble != null && trouble.selection().equals(Selection.Fatal.NULL_TYPE_READ)) {
            return failsUntuned(call) ? null : reportNullType(kind, prognosis, trouble);
        }
        if (trouble != null && trouble.hazard().equals(Optional.of(Hazard.SEND_COUNT_MISUSED))) {
            Topic topic = new Topic(Code.SEND_ARGUMENTS_MISUSED, Severity.WARNING, "");
            Subject.spot(trouble.selection())
                    .ifPresent(spot -> subject.findings.addSmallest(
                            topic,
                            spot,
                            FailureWords.size(call),
                            () -> FailureWords.wording(
                                    view, call, "use another algorithm, or say --assume same-arguments")));
            return topic;
        }
        Optional<Culprit> spot = Subject.spot(tuned);
        for (Prognosis.Part part : prognosis.parts()) {
            spot = spot.or(() -> Subject.spot(part.selection()));
        }
        boolean plainFails = Prognosis.of(view.selector, plain).trouble().isPresent();
        return prognosis.settled()
                        || spot.isEmpty()
                        || plainFails
                        || (trouble != null && trouble.hazard().isEmpty())
                ? null
                : reportDisagreement(kind, prognosis, spot.get());
    }

    private boolean failsUntuned(Call call) {
        return !Trials.outcomes(subject.untuned(), Prognosis.of(subject.untuned(), call))
                .contains(Outcome.OK);
    }

    private @Nullable Topic reportNullType(CallKind kind, Prognosis prognosis, Prognosis.Trouble trouble) {
        Call call = prognosis.call();
        Topic topic = new Topic(
                Code.NULL_TYPE_READ, Severity.WARNING, call.collective().toString());
        view.selector
                .configuration()
                .rules()
                .flatMap(file -> file.section(trouble.collective()))
                .ifPresent(section -> subject.findings.addSmallest(
                        topic,
                        Culprit.at(section.offset()),
                        FailureWords.size(call),
                        () -> new Wording(
                                view.proviso() + FailureWords.failure(call, trouble.outcomes()) + " " + kind.condition()
                                        + ": the lookup reads its size",
                                "remove this section, or if your programs pass MPI_DATATYPE_NULL there, say --assume valid-types",
                                FailureWords.witness(view, prognosis))));
        return topic;
    }

    /** A call that is too large to execute is taken to fail if its ranks run different algorithms. */
    private @Nullable Topic reportDisagreement(CallKind kind, Prognosis prognosis, Culprit spot) {
        Call call = prognosis.call();
        Optional<Verdict> run = Trials.run(view.selector, prognosis);
        boolean fails = run.map(verdict -> verdict.outcome().isFailure()).orElse(!prognosis.ranksAgree());
        if (!fails || failsUntuned(call)) {
            return null;
        }
        List<String> names = prognosis.parts().stream()
                .map(part ->
                        part.running().map(each -> each.nameIn(subject.release)).orElse("nothing"))
                .toList();
        String because = " " + kind.condition() + ": "
                + (names.get(0).equals(names.get(names.size() - 1))
                        ? "they cut or size their messages differently"
                        : "rank 0 runs " + names.get(0) + ", the others " + names.get(names.size() - 1));
        String remedy = (prognosis.ranksAgree() || call.collective() == Collective.BCAST
                        ? "use an algorithm that does not cut the message here"
                        : "give each " + call.collective() + " block one algorithm for all sizes")
                + ", or say --assume same-arguments";
        Topic topic = new Topic(
                Code.RANK_DISAGREEMENT, Severity.WARNING, call.collective().toString());
        subject.findings.addSmallest(
                topic,
                spot,
                run.isPresent() ? FailureWords.size(call) : Long.MAX_VALUE,
                () -> run.isEmpty()
                        ? new Wording(
                                view.proviso() + call.collective() + " on " + call.commSize() + " ranks may fail"
                                        + because,
                                remedy)
                        : new Wording(
                                view.proviso()
                                        + FailureWords.failure(call, run.get().possible())
                                        + because,
                                remedy,
                                view.real
                                        ? Optional.of(
                                                new Witness(call, run.get().outcome(), true))
                                        : Optional.empty()));
        return topic;
    }
}
