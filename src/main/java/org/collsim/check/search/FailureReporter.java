package org.collsim.check.search;

import static org.collsim.check.Code.ALGORITHM_FAULT;
import static org.collsim.check.Code.INTEGER_TRUNCATION;
import static org.collsim.check.Code.NON_COMMUTATIVE_UNSAFE;
import static org.collsim.check.Code.NULL_TYPE_READ;
import static org.collsim.check.Code.OUTCOME_UNKNOWN;
import static org.collsim.check.Code.RANK_DISAGREEMENT;
import static org.collsim.check.Code.SEND_ARGUMENTS_MISUSED;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.KnownFault;
import org.collsim.check.Code;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.check.safety.Forcing;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.rules.Section;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.HanFallback;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier.Trials;
import org.jspecify.annotations.Nullable;

/** Judges the calls that the searches come up with, and puts each failure down to a rule, a setting or the release. */
final class FailureReporter {
    /** Once a smaller call shows that ranks disagree, a larger one than this is not executed just to add its line. */
    private static final int MOST_RANKS_OF_A_REPEAT = 64;

    final CheckContext context;
    final View view;
    private final Map<KnownFault, Call> untunedFaults;
    private final Map<Topic, Long> shown;
    private final String remark;
    private @Nullable Call lastCall;
    private @Nullable CallTree lastTree;

    /** @param untunedFaults gets the smallest call for each bug that needs no tuning */
    FailureReporter(CheckContext context, View view, Map<KnownFault, Call> untunedFaults) {
        this(context, view, untunedFaults, new HashMap<>(), "");
    }

    private FailureReporter(
            CheckContext context,
            View view,
            Map<KnownFault, Call> untunedFaults,
            Map<Topic, Long> shown,
            String remark) {
        this.shown = shown;
        this.remark = remark;
        this.context = context;
        this.view = view;
        this.untunedFaults = untunedFaults;
    }

    /** The same, but each message ends with that remark. */
    FailureReporter remarking(String text) {
        return new FailureReporter(context, view, untunedFaults, shown, "; " + text);
    }

    /** Several questions are asked about one call in a row. */
    private CallTree tree(Call call) {
        if (lastTree == null || !call.equals(lastCall)) {
            lastCall = call;
            lastTree = CallTree.of(view.selector, call);
        }
        return lastTree;
    }

    /**
     * Reports a call of that kind if it fails where the plain one does not. Returns the finding's topic.
     *
     * @param suspect the rule to point at if the ranks disagree, rather than the root's
     */
    @Nullable
    Topic judge(CallKind kind, Call plain, Optional<Location> suspect) {
        Call call = kind.apply(plain);
        CallTree tree = tree(call);
        CallFailure failure = tree.failure().orElse(null);
        if (failure != null && failure.selection().equals(Selection.Fatal.NULL_TYPE_READ)) {
            return failsUntuned(call) ? null : nullType(kind, tree, failure);
        }
        if (failure != null && failure.is(Hazard.SEND_COUNT_MISUSED)) {
            return report(
                    new Topic(SEND_ARGUMENTS_MISUSED, Severity.ofFailing(call), ""),
                    context.location(failure.selection()),
                    call,
                    "use another algorithm" + orAssumeSameArguments(call));
        }
        if ((failure == null && tree.settled())
                || (!call.equals(plain) && tree(plain).failure().isPresent())) {
            return null;
        }
        if (failure != null
                && (tree.settled() || call.equals(plain) || failure.fault().orElse(null) instanceof HanFault)) {
            return failsUntuned(call) && failure.fault().isEmpty() ? null : failure(call, failure);
        }
        return failure != null && failure.hazard().isEmpty() ? null : disagreement(kind, tree, suspect);
    }

    /** Reports a call that is known to have that failure. */
    @Nullable
    Topic failure(Call call, CallFailure failure) {
        Code cause = Remedies.cause(failure);
        if (failure.fault().isPresent()
                && cause == ALGORITHM_FAULT
                && failure.hazard().orElseThrow().isScattered()) {
            return fault(call, failure);
        }
        Code code = Remedies.code(failure);
        Severity severity = cause == NON_COMMUTATIVE_UNSAFE || !call.isContiguous() ? WARNING : ERROR;

        // What does not come from the file has been seen as it is.
        Optional<Location> location = location(failure).filter(found -> view.real || found.setting() == null);
        return location.isEmpty()
                ? null
                : add(
                        new Topic(code, severity, failure.collective().toString()),
                        location.get(),
                        FailureWords.size(call, failure),
                        () -> FailureWords.wording(
                                view, call, Optional.of(failure), Remedies.of(context.release, failure)));
    }

    /** A bug of Open MPI is a finding only where the user's settings lead the call into it. */
    @Nullable
    Topic fault(Call call, CallFailure failure) {
        KnownFault fault = failure.fault().orElseThrow();
        Optional<Location> location = location(failure).or(() -> failure.isDirect() ? Optional.empty() : chooser(call));
        if (location.isEmpty()
                || CallTree.of(context.untuned(), call.placed(view.layout()))
                        .failure()
                        .isPresent()) {
            if (view.real) {
                untunedFaults.merge(
                        fault,
                        FailureWords.placed(view, call),
                        (one, other) -> FailureWords.size(one) <= FailureWords.size(other) ? one : other);
            }
            return null;
        }
        if (!failure.hazard().orElseThrow().isScattered()) {
            return null; // it makes a region, and has been reported with that
        }
        if (failedBefore(call)) {
            return null;
        }
        if (Severity.ofFailing(call) != ERROR && shown.containsKey(new Topic(ALGORITHM_FAULT, ERROR, fault.label()))) {
            return null; // a common call has shown the same bug
        }
        boolean overflow = fault.hazard() == Hazard.COUNT_OVERFLOW;
        boolean certain = !fault.outcomes().contains(OK) || fault.outcomes().contains(WRONG);
        return report(
                overflow
                        ? new Topic(INTEGER_TRUNCATION, NOTE, "overflow")
                        : fault == HanFault.BCAST_SEGMENTS_DIFFER
                                ? new Topic(RANK_DISAGREEMENT, WARNING, fault.label())
                                : new Topic(
                                        ALGORITHM_FAULT, certain ? Severity.ofFailing(call) : WARNING, fault.label()),
                location,
                call,
                fault == HanFault.BCAST_SEGMENTS_DIFFER
                        ? "keep han's usual segment size" + orAssumeSameArguments(call)
                        : (overflow ? "if your calls get that large, give them" : "give these calls")
                                + " another algorithm"
                                + (!call.isContiguous() && mayAssume(Assumption.CONTIGUOUS_TYPES)
                                        ? ", or say --assume contiguous-types; "
                                        : "; ")
                                + fault.fixStatus(context.release));
    }

    @Nullable
    Topic report(Topic topic, Optional<Location> location, Call call, String remedy) {
        return location.isEmpty()
                ? null
                : add(topic, location.get(), FailureWords.size(call), () -> FailureWords.wording(view, call, remedy));
    }

    private @Nullable Topic add(Topic topic, Location location, long size, Supplier<Wording> wording) {
        Supplier<Wording> remarked = () -> {
            Wording own = wording.get();
            return new Wording(own.message() + remark, own.remedy(), own.witness());
        };
        // A call that the program is known to make is the better example, and after that the first one with a remark.
        if (!context.findings.addSmallest(topic, location, remark.isEmpty() ? size : 1L << 61, remarked)) {
            return null;
        }
        shown.merge(topic, size, Math::min);
        return topic;
    }

    private boolean mayAssume(Assumption assumption) {
        return context.scope.profile().map(used -> used.permits(assumption)).orElse(true);
    }

    private String orAssumeSameArguments(Call call) {
        if (Severity.ofFailing(call) == ERROR) {
            return "; common programs make such calls";
        }
        return mayAssume(Assumption.SAME_ARGUMENTS) ? ", or say --assume same-arguments" : "";
    }

    private Optional<Location> location(CallFailure failure) {
        Collective collective = failure.collective();
        Hazard hazard = failure.hazard().orElse(null);
        if (hazard == Hazard.RADIX_BELOW_TWO && collective == BCAST) {
            return context.locationOf(TunedParameters.KNOMIAL_RADIX);
        }
        Optional<Location> own = context.location(failure.selection());
        if (!(failure.selection().algorithm().orElse(null) instanceof HanChoice han)) {
            return own;
        }
        if (hazard == Hazard.NO_SUCH_MODULE) {
            return context.locationOf(HanParameters.sideName(collective, han.upModule() >>> 1 == 0 ? "low" : "up"));
        }
        return han.segmentBytes() == 0
                ? own
                : context.locationOf(HanParameters.segmentName(collective))
                        .filter(Location::isExplicitSetting)
                        .or(() -> own);
    }

    /** The setting that picks the call's own algorithm or component. */
    private Optional<Location> chooser(Call call) {
        CallTree tree = CallTree.of(view.selector, call);
        return context.location(tree.selection()).or(() -> handover(tree));
    }

    /** The setting by which han passes the call on. */
    private Optional<Location> handover(CallTree tree) {
        return tree.hanFallback().flatMap(HanFallback::origin).flatMap(context::location);
    }

    private boolean failsUntuned(Call call) {
        return outcomes(context.untuned(), call).stream().allMatch(Outcome::isFailure);
    }

    /** Where only some cells are tried, the check of an older configuration may not have come as far as this call. */
    private boolean failedBefore(Call call) {
        return context.older
                .filter(old -> outcomes(old.views.get(view.real ? 0 : old.views.size() - 1).selector, call).stream()
                        .anyMatch(Outcome::isFailure))
                .isPresent();
    }

    private Set<Outcome> outcomes(Selector selector, Call call) {
        return Trials.outcomes(selector, CallTree.of(selector, call.placed(view.layout())));
    }

    private @Nullable Topic nullType(CallKind kind, CallTree tree, CallFailure failure) {
        Section section =
                view.selector.configuration().section(failure.collective()).orElse(null);
        Call call = FailureWords.placed(view, tree.call());
        return section == null
                ? null
                : add(
                        new Topic(NULL_TYPE_READ, WARNING, failure.collective().toString()),
                        Location.at(section.offset()),
                        FailureWords.size(call),
                        () -> new Wording(
                                view.proviso() + FailureWords.failure(call, failure.outcomes()) + " " + kind.condition()
                                        + ": the lookup reads its size",
                                "remove this section"
                                        + (mayAssume(Assumption.VALID_TYPES)
                                                ? ", or if your programs pass MPI_DATATYPE_NULL there, say --assume valid-types"
                                                : ""),
                                FailureWords.witness(view, CallTree.of(view.selector, call))));
    }

    /** A call that is too large to execute is taken to fail if its ranks run different algorithms. */
    private @Nullable Topic disagreement(CallKind kind, CallTree tree, Optional<Location> suspect) {
        CallTree inner = unsettled(tree);
        Location location = suspect.or(() -> Stream.concat(inner.parts().stream(), tree.parts().stream())
                        .flatMap(part -> context.location(part.selection()).stream())
                        .findFirst())
                .orElse(null);
        if (location == null) {
            return null;
        }
        Topic topic = new Topic(
                RANK_DISAGREEMENT,
                Severity.ofFailing(tree.call()),
                tree.call().collective().toString());
        long size = FailureWords.size(tree.call());
        boolean repeats = tree.call().commSize() > MOST_RANKS_OF_A_REPEAT && shown.getOrDefault(topic, size) < size;
        Optional<Verdict> run = repeats ? Optional.empty() : Trials.run(view.selector, tree);
        boolean fails = run.map(verdict -> verdict.outcome().isFailure()).orElse(!inner.ranksAgree());
        if (!fails || failsUntuned(tree.call()) || failedBefore(tree.call())) {
            return null;
        }
        Call call = FailureWords.placed(view, tree.call());
        Collective collective = inner.call().collective();
        List<String> names = inner.parts().stream()
                .map(part ->
                        part.running().map(each -> each.nameIn(context.release)).orElse("nothing"))
                .toList();
        String because = (kind == CallKind.PLAIN ? "" : " " + kind.condition()) + ": "
                + inner.madeAs().map(sub -> "in " + sub.describe() + ", ").orElse("")
                + (names.getFirst().equals(names.getLast())
                        ? "they cut or size their messages differently"
                        : "rank 0 runs " + names.getFirst() + ", the others " + names.getLast());
        String remedy = (inner.ranksAgree() || collective == BCAST
                        ? "use an algorithm that does not cut the message here"
                        : "give each " + collective + " block one algorithm for all sizes")
                + orAssumeSameArguments(call);
        return add(
                topic,
                location,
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
    private static CallTree unsettled(CallTree outer) {
        List<CallTree> open =
                outer.nested().stream().filter(inner -> !inner.settled()).toList();
        return !outer.ranksAgree() || open.isEmpty()
                ? outer
                : unsettled(open.stream()
                        .filter(inner -> !inner.ranksAgree())
                        .findFirst()
                        .orElse(open.getFirst()));
    }

    /** Says so if the call reaches what is not modelled. If it does with no tuning too, that matters only under rules. */
    @Nullable
    Topic unknown(Call call) {
        CallTree tree = tree(call);
        String what = tree.unmodelled().orElse(null);
        if (what == null || !view.real) {
            return null;
        }
        Collective collective = call.collective();
        boolean usual = CallTree.of(context.untuned(), tree.call()).unmodelled().isPresent();
        Optional<Location> location = usual
                ? context.meant()
                        .flatMap(file -> file.section(collective))
                        .filter(section -> tree.selection().displacesTuned())
                        .map(section -> Location.at(section.offset()))
                : beyond(tree);
        return location.isEmpty()
                ? null
                : add(
                        new Topic(OUTCOME_UNKNOWN, usual ? NOTE : WARNING, ""),
                        location.get(),
                        FailureWords.size(call),
                        () -> new Wording(
                                "how " + FailureWords.call(FailureWords.placed(view, call)) + " ends is unknown: "
                                        + what,
                                Forcing.withoutComponent(view.selector.configuration(), call)
                                                .map(words -> words + "; or ")
                                                .orElse("")
                                        + "try such calls on a real job"));
    }

    /** The setting that leads a call to what is not modelled. */
    private Optional<Location> beyond(CallTree tree) {
        Selection selection = tree.selection();
        Collective collective = tree.call().collective();
        String prefix = "coll_" + selection.component();
        return Stream.concat(tree.setUp().stream(), tree.nested().stream())
                .filter(inner -> inner.unmodelled().isPresent())
                .flatMap(inner -> beyond(inner).stream())
                .findFirst()
                .or(() -> handover(tree))
                .or(() -> selection.algorithm().isPresent()
                        ? context.locationOf(
                                HanParameters.sideName(collective, "low"), HanParameters.sideName(collective, "up"))
                        : context.locationOf(
                                prefix + "_enable", prefix + "_priority", TunedParameters.PREFIX + "priority", "coll"))
                .or(() -> context.location(selection));
    }
}
