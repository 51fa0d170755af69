package org.collsim.check.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Prognosis.Trouble;
import org.collsim.select.Selection;

/** Calls that fail although all ranks pass the same: on an id that does not exist, a hazard, or in a sub-call. */
public final class FailingCallCheck {
    private FailingCallCheck() {}

    public static void run(Subject subject) {
        subject.views.forEach(view -> run(subject, view));
    }

    private static void run(Subject subject, Subject.View view) {
        List<Failing> nested = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            for (Failing failing : view.failing.in(subject.calls(collective))) {
                if (failing.trouble().path().isEmpty()) {
                    examine(subject, view, failing);
                } else {
                    nested.add(failing);
                }
            }
        }
        nested.forEach(failing -> examine(subject, view, failing));
    }

    private static void examine(Subject subject, Subject.View view, Failing failing) {
        Trouble trouble = failing.trouble();
        boolean radixParameter = trouble.hazard().equals(Optional.of(Hazard.RADIX_BELOW_TWO))
                && trouble.collective() == Collective.BCAST;
        Culprit spot = (radixParameter
                        ? subject.spotOf(TunedParameters.KNOMIAL_RADIX)
                        : Subject.spot(trouble.selection()))
                .orElse(null);
        // What does not come from the file has been seen as it is.
        if (spot == null || (!view.real && spot.setting() != null)) {
            return;
        }
        Call call = failing.only().orElseGet(() -> FailureWords.plainest(failing.region()));
        Code code = trouble.path().isEmpty() ? code(trouble) : Code.NESTED_COLLECTIVE_RULE;
        Severity severity = code(trouble) == Code.NON_COMMUTATIVE_UNSAFE ? Severity.WARNING : Severity.ERROR;
        String topic = severity == Severity.ERROR && trouble.path().isEmpty()
                ? call.collective().toString()
                : "";
        subject.findings.addSmallest(
                new Topic(code, severity, topic),
                spot,
                FailureWords.size(call),
                () -> FailureWords.wording(view, call, remedy(subject.release, code, trouble)));
    }

    private static Code code(Trouble trouble) {
        return trouble.hazard().isEmpty()
                ? Code.ALGORITHM_OUT_OF_RANGE
                : switch (trouble.hazard().get()) {
                    case TWO_PROC_WRONG_SIZE -> Code.TWO_PROC_WRONG_SIZE;
                    case NON_COMMUTATIVE_UNSAFE -> Code.NON_COMMUTATIVE_UNSAFE;
                    case RADIX_BELOW_TWO -> Code.RADIX_BELOW_TWO;
                    case EMPTY_TYPE_DIVIDES -> Code.EMPTY_TYPE_CRASH;
                    default -> Code.ALGORITHM_FAULT;
                };
    }

    private static String remedy(Release release, Code code, Trouble trouble) {
        return switch (code) {
            case ALGORITHM_OUT_OF_RANGE ->
                idsOf(release, trouble.collective(), ((Selection.OutOfRange) trouble.selection()).id());
            case NESTED_COLLECTIVE_RULE -> "mend this " + trouble.collective() + " setting";
            case TWO_PROC_WRONG_SIZE -> "keep two_proc to a block for 2 ranks, and follow that with a block for 3";
            case RADIX_BELOW_TWO -> "give it a radix, or fanout, of 2 or more";
            case EMPTY_TYPE_CRASH -> "start this rule at size 1, after one for size 0 with algorithm 0";
            case NON_COMMUTATIVE_UNSAFE ->
                "use algorithm 0 here, or if all your operations commute, say --assume commutative";
            default -> "use other arguments or another algorithm, or upgrade";
        };
    }

    /** The ids that a release has, and where the given one comes from. */
    public static String idsOf(Release release, Collective collective, int id) {
        List<TunedAlgorithm> any = TunedAlgorithm.of(collective);
        String later = "";
        if (id >= 1 && id <= any.size()) {
            TunedAlgorithm meant = any.get(id - 1);
            Release first =
                    Release.all().stream().filter(meant::existsIn).findFirst().orElseThrow();
            later = "; " + id + " is " + meant.nameIn(first) + ", from " + first.line();
        }
        return "use an id from 0 to " + TunedAlgorithm.of(release, collective).size() + later;
    }
}
