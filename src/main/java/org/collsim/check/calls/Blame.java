package org.collsim.check.calls;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.catalogue.han.HanFault;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.Subject.View;
import org.collsim.check.Witness;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.rules.Section;
import org.collsim.select.Handover;
import org.collsim.select.Prognosis;
import org.collsim.select.Prognosis.Trouble;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Trials;
import org.collsim.sim.verify.Verdict;
import org.jspecify.annotations.Nullable;

/** Judges the calls that the searches come up with, and puts each failure down to a rule, a setting or the release. */
final class Blame {
    /** Once a smaller call shows that ranks disagree, a larger one than this is not executed just to add its line. */
    private static final int MOST_RANKS_OF_A_REPEAT = 64;

    final Subject subject;
    final View view;
    private final Map<KnownFault, Call> untunedFaults;
    private final Map<Topic, Long> shown;
    private final String remark;

    /** @param untunedFaults gets the smallest call for each bug that needs no tuning */
    Blame(Subject subject, View view, Map<KnownFault, Call> untunedFaults) {
        this(subject, view, untunedFaults, new HashMap<>(), "");
    }

    private Blame(
            Subject subject, View view, Map<KnownFault, Call> untunedFaults, Map<Topic, Long> shown, String remark) {
        this.shown = shown;
        this.remark = remark;
        this.subject = subject;
        this.view = view;
        this.untunedFaults = untunedFaults;
    }

    /** The same, but each message ends with that remark. */
    Blame remarking(String text) {
        return new Blame(subject, view, untunedFaults, shown, "; " + text);
    }

    /**
     * Reports a call of that kind if it fails where the plain one does not. Returns the finding's topic.
     *
     * @param suspect the rule to point at if the ranks disagree, rather than the root's
     */
    @Nullable
    Topic judge(CallKind kind, Call plain, Optional<Culprit> suspect) {
        Call call = kind.apply(plain);
        Prognosis prognosis = Prognosis.of(view.selector, call);
        Trouble trouble = prognosis.trouble().orElse(null);
        if (trouble != null && trouble.selection().equals(Selection.Fatal.NULL_TYPE_READ)) {
            return failsUntuned(call) ? null : nullType(kind, prognosis, trouble);
        }
        if (trouble != null && trouble.hazard().equals(Optional.of(Hazard.SEND_COUNT_MISUSED))) {
            return report(
                    new Topic(Code.SEND_ARGUMENTS_MISUSED, Severity.ofFailing(call), ""),
                    subject.spot(trouble.selection()),
                    call,
                    "use another algorithm" + orAssumeSameArguments(call));
        }
        if ((trouble == null && prognosis.settled())
                || (!call.equals(plain)
                        && Prognosis.of(view.selector, plain).trouble().isPresent())) {
            return null;
        }
        if (trouble != null
                && (prognosis.settled() || call.equals(plain) || trouble.fault().orElse(null) instanceof HanFault)) {
            return failsUntuned(call) && trouble.fault().isEmpty() ? null : failure(call, trouble);
        }
        return trouble != null && trouble.hazard().isEmpty() ? null : disagreement(kind, prognosis, suspect);
    }

    /** Reports a call that is known to have that trouble. */
    @Nullable
    Topic failure(Call call, Trouble trouble) {
        Code cause = Remedies.cause(trouble);
        if (trouble.fault().isPresent()
                && cause == Code.ALGORITHM_FAULT
                && trouble.hazard().orElseThrow().isScattered()) {
            return fault(call, trouble);
        }
        Code code = Remedies.code(trouble);
        Severity severity =
                cause == Code.NON_COMMUTATIVE_UNSAFE || !call.isContiguous() ? Severity.WARNING : Severity.ERROR;

        // What does not come from the file has been seen as it is.
        Optional<Culprit> spot = spot(trouble).filter(found -> view.real || found.setting() == null);
        return spot.isEmpty()
                ? null
                : add(
                        new Topic(code, severity, trouble.collective().toString()),
                        spot.get(),
                        FailureWords.size(call, trouble),
                        () -> FailureWords.wording(
                                view, call, Optional.of(trouble), Remedies.of(subject.release, trouble)));
    }

    /** A bug of Open MPI is a finding only where the user's settings lead the call into it. */
    @Nullable
    Topic fault(Call call, Trouble trouble) {
        KnownFault fault = trouble.fault().orElseThrow();
        Optional<Culprit> spot = spot(trouble).or(() -> trouble.path().isEmpty() ? Optional.empty() : chooser(call));
        if (spot.isEmpty()
                || Prognosis.of(subject.untuned(), call.placed(view.layout()))
                        .trouble()
                        .isPresent()) {
            if (view.real) {
                untunedFaults.merge(
                        fault,
                        FailureWords.placed(view, call),
                        (one, other) -> FailureWords.size(one) <= FailureWords.size(other) ? one : other);
            }
            return null;
        }
        if (!trouble.hazard().orElseThrow().isScattered()) {
            return null; // it makes a region, and has been reported with that
        }
        if (failedBefore(call)) {
            return null;
        }
        if (Severity.ofFailing(call) != Severity.ERROR
                && shown.containsKey(new Topic(Code.ALGORITHM_FAULT, Severity.ERROR, fault.label()))) {
            return null; // a common call has shown the same bug
        }
        boolean overflow = fault.hazard() == Hazard.COUNT_OVERFLOW;
        boolean certain =
                !fault.outcomes().contains(Outcome.OK) || fault.outcomes().contains(Outcome.WRONG);
        return report(
                overflow
                        ? new Topic(Code.INTEGER_TRUNCATION, Severity.NOTE, "overflow")
                        : fault == HanFault.BCAST_SEGMENTS_DIFFER
                                ? new Topic(Code.RANK_DISAGREEMENT, Severity.WARNING, fault.label())
                                : new Topic(
                                        Code.ALGORITHM_FAULT,
                                        certain ? Severity.ofFailing(call) : Severity.WARNING,
                                        fault.label()),
                spot,
                call,
                fault == HanFault.BCAST_SEGMENTS_DIFFER
                        ? "keep han's usual segment size" + orAssumeSameArguments(call)
                        : (overflow ? "if your calls get that large, give them" : "give these calls")
                                + " another algorithm"
                                + (!call.isContiguous() && mayAssume(Assumption.CONTIGUOUS_TYPES)
                                        ? ", or say --assume contiguous-types; "
                                        : "; ")
                                + fault.mending(subject.release));
    }

    @Nullable
    Topic report(Topic topic, Optional<Culprit> spot, Call call, String remedy) {
        return spot.isEmpty()
                ? null
                : add(topic, spot.get(), FailureWords.size(call), () -> FailureWords.wording(view, call, remedy));
    }

    private @Nullable Topic add(Topic topic, Culprit spot, long size, Supplier<Wording> wording) {
        Supplier<Wording> remarked = () -> {
            Wording own = wording.get();
            return new Wording(own.message() + remark, own.remedy(), own.witness());
        };
        // A call that the program is known to make is the better example, and after that the first one with a remark.
        if (!subject.findings.addSmallest(topic, spot, remark.isEmpty() ? size : 1L << 61, remarked)) {
            return null;
        }
        shown.merge(topic, size, Math::min);
        return topic;
    }

    private boolean mayAssume(Assumption assumption) {
        return subject.options
                .scope()
                .profile()
                .map(used -> used.permits(assumption))
                .orElse(true);
    }

    private String orAssumeSameArguments(Call call) {
        if (Severity.ofFailing(call) == Severity.ERROR) {
            return "; common programs make such calls";
        }
        return mayAssume(Assumption.SAME_ARGUMENTS) ? ", or say --assume same-arguments" : "";
    }

    private Optional<Culprit> spot(Trouble trouble) {
        Collective collective = trouble.collective();
        Hazard hazard = trouble.hazard().orElse(null);
        if (hazard == Hazard.RADIX_BELOW_TWO && collective == Collective.BCAST) {
            return subject.spotOf(TunedParameters.KNOMIAL_RADIX);
        }
        Optional<Culprit> own = subject.spot(trouble.selection());
        if (!(trouble.selection().routine().orElse(null) instanceof HanChoice han)) {
            return own;
        }
        if (hazard == Hazard.NO_SUCH_MODULE) {
            return subject.spotOf(HanParameters.sideName(collective, han.upModule() >>> 1 == 0 ? "low" : "up"));
        }
        return han.segmentBytes() == 0
                ? own
                : subject.spotOf(HanParameters.segmentName(collective))
                        .filter(found ->
                                found.setting() != null && found.setting().isExplicit())
                        .or(() -> own);
    }

    /** The setting that picks the call's own algorithm or component. */
    private Optional<Culprit> chooser(Call call) {
        Prognosis prognosis = Prognosis.of(view.selector, call);
        return subject.spot(prognosis.root().selection())
                .or(() -> prognosis.handover().flatMap(Handover::origin).flatMap(subject::spot));
    }

    private boolean failsUntuned(Call call) {
        return outcomes(subject.untuned(), call).stream().allMatch(Outcome::isFailure);
    }

    /** Where only some cells are tried, the check of an older configuration may not have come as far as this call. */
    private boolean failedBefore(Call call) {
        return subject.older
                .filter(old -> outcomes(old.views.get(view.real ? 0 : old.views.size() - 1).selector, call).stream()
                        .anyMatch(Outcome::isFailure))
                .isPresent();
    }

    private Set<Outcome> outcomes(Selector selector, Call call) {
        return Trials.outcomes(selector, Prognosis.of(selector, call.placed(view.layout())));
    }

    private @Nullable Topic nullType(CallKind kind, Prognosis prognosis, Trouble trouble) {
        Section section = view.selector
                .configuration()
                .rules()
                .flatMap(file -> file.section(trouble.collective()))
                .orElse(null);
        Call call = FailureWords.placed(view, prognosis.call());
        return section == null
                ? null
                : add(
                        new Topic(
                                Code.NULL_TYPE_READ,
                                Severity.WARNING,
                                trouble.collective().toString()),
                        Culprit.at(section.offset()),
                        FailureWords.size(call),
                        () -> new Wording(
                                view.proviso() + FailureWords.failure(call, trouble.outcomes()) + " " + kind.condition()
                                        + ": the lookup reads its size",
                                "remove this section"
                                        + (mayAssume(Assumption.VALID_TYPES)
                                                ? ", or if your programs pass MPI_DATATYPE_NULL there, say --assume valid-types"
                                                : ""),
                                FailureWords.witness(view, Prognosis.of(view.selector, call))));
    }

    /** A call that is too large to execute is taken to fail if its ranks run different algorithms. */
    private @Nullable Topic disagreement(CallKind kind, Prognosis prognosis, Optional<Culprit> suspect) {
        Prognosis inner = unsettled(prognosis);
        Culprit spot = suspect.or(() -> Stream.concat(inner.parts().stream(), prognosis.parts().stream())
                        .flatMap(part -> subject.spot(part.selection()).stream())
                        .findFirst())
                .orElse(null);
        if (spot == null) {
            return null;
        }
        Topic topic = new Topic(
                Code.RANK_DISAGREEMENT,
                Severity.ofFailing(prognosis.call()),
                prognosis.call().collective().toString());
        long size = FailureWords.size(prognosis.call());
        boolean repeats =
                prognosis.call().commSize() > MOST_RANKS_OF_A_REPEAT && shown.getOrDefault(topic, size) < size;
        Optional<Verdict> run = repeats ? Optional.empty() : Trials.run(view.selector, prognosis);
        boolean fails = run.map(verdict -> verdict.outcome().isFailure()).orElse(!inner.ranksAgree());
        if (!fails || failsUntuned(prognosis.call()) || failedBefore(prognosis.call())) {
            return null;
        }
        Call call = FailureWords.placed(view, prognosis.call());
        Collective collective = inner.call().collective();
        List<String> names = inner.parts().stream()
                .map(part ->
                        part.running().map(each -> each.nameIn(subject.release)).orElse("nothing"))
                .toList();
        String because = (kind == CallKind.PLAIN ? "" : " " + kind.condition()) + ": "
                + inner.madeAs().map(sub -> "in " + sub.describe() + ", ").orElse("")
                + (names.get(0).equals(names.get(names.size() - 1))
                        ? "they cut or size their messages differently"
                        : "rank 0 runs " + names.get(0) + ", the others " + names.get(names.size() - 1));
        String remedy = (inner.ranksAgree() || collective == Collective.BCAST
                        ? "use an algorithm that does not cut the message here"
                        : "give each " + collective + " block one algorithm for all sizes")
                + orAssumeSameArguments(call);
        return add(
                topic,
                spot,
                run.isPresent() ? size : Long.MAX_VALUE,
                () -> new Wording(
                        view.proviso()
                                + run.map(verdict -> FailureWords.failure(call, verdict.possible()))
                                        .orElse(call.collective() + " on " + call.commSize() + " ranks may fail")
                                + because,
                        remedy,
                        run.filter(verdict -> view.real).map(verdict -> new Witness(call, verdict.outcome(), true))));
    }

    /** The call of a tree in which the ranks part ways. */
    private static Prognosis unsettled(Prognosis outer) {
        List<Prognosis> open =
                outer.nested().stream().filter(inner -> !inner.settled()).toList();
        return !outer.ranksAgree() || open.isEmpty()
                ? outer
                : unsettled(open.stream()
                        .filter(inner -> !inner.ranksAgree())
                        .findFirst()
                        .orElse(open.get(0)));
    }

    /** Says so if the call reaches what is not modelled. If it does with no tuning too, that matters only under rules. */
    @Nullable
    Topic unknown(Call call) {
        Prognosis prognosis = Prognosis.of(view.selector, call);
        String what = prognosis.unmodelled().orElse(null);
        if (what == null || !view.real) {
            return null;
        }
        Collective collective = call.collective();
        boolean usual =
                Prognosis.of(subject.untuned(), prognosis.call()).unmodelled().isPresent();
        Optional<Culprit> spot = usual
                ? subject.meant()
                        .flatMap(file -> file.section(collective))
                        .filter(section -> prognosis.root().selection().displacesTuned())
                        .map(section -> Culprit.at(section.offset()))
                : beyond(prognosis);
        return spot.isEmpty()
                ? null
                : add(
                        new Topic(Code.OUTCOME_UNKNOWN, usual ? Severity.NOTE : Severity.WARNING, ""),
                        spot.get(),
                        FailureWords.size(call),
                        () -> new Wording(
                                "how " + FailureWords.call(FailureWords.placed(view, call)) + " ends is unknown: "
                                        + what,
                                "try such calls on a real job"));
    }

    /** The setting that leads a call to what is not modelled. */
    private Optional<Culprit> beyond(Prognosis prognosis) {
        Selection selection = prognosis.root().selection();
        Collective collective = prognosis.call().collective();
        String prefix = "coll_" + selection.component();
        return Stream.concat(prognosis.setUp().stream(), prognosis.nested().stream())
                .filter(inner -> inner.unmodelled().isPresent())
                .flatMap(inner -> beyond(inner).stream())
                .findFirst()
                .or(() -> prognosis.handover().flatMap(Handover::origin).flatMap(subject::spot))
                .or(() -> selection.routine().isPresent()
                        ? subject.spotOf(
                                HanParameters.sideName(collective, "low"), HanParameters.sideName(collective, "up"))
                        : subject.spotOf(
                                prefix + "_enable", prefix + "_priority", TunedParameters.PREFIX + "priority", "coll"))
                .or(() -> subject.spot(selection));
    }
}
