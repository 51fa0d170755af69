package org.collsim.check.search;

import static org.collsim.check.Code.ALGORITHM_FAULT;
import static org.collsim.check.Code.ALGORITHM_OUT_OF_RANGE;
import static org.collsim.check.Code.EMPTY_TYPE_CRASH;
import static org.collsim.check.Code.HAN_MODULE_CRASH;
import static org.collsim.check.Code.HAN_SET_UP_FAILS;
import static org.collsim.check.Code.HAN_SUB_CALL_FAILS;
import static org.collsim.check.Code.NESTED_COLLECTIVE_RULE;
import static org.collsim.check.Code.NON_COMMUTATIVE_UNSAFE;
import static org.collsim.check.Code.RADIX_BELOW_TWO;
import static org.collsim.check.Code.TWO_PROC_WRONG_SIZE;

import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Code;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Origin;

/** Which finding a call's failure is, and what fixes it. */
final class Remedies {
    private Remedies() {}

    static Code code(CallFailure failure) {
        if (failure.isDirect()) {
            return cause(failure);
        }
        if (!FailureWords.passesHan(failure)) {
            return NESTED_COLLECTIVE_RULE;
        }
        return failure.path().stream().anyMatch(sub -> sub.extent() == Extent.SET_UP)
                ? HAN_SET_UP_FAILS
                : HAN_SUB_CALL_FAILS;
    }

    /** The same, for the innermost call. */
    static Code cause(CallFailure failure) {
        if (failure.fault().equals(Optional.of(HanFault.ALLREDUCE_HANDED_ON))) {
            return HAN_MODULE_CRASH;
        }
        return failure.hazard().isEmpty()
                ? ALGORITHM_OUT_OF_RANGE
                : switch (failure.hazard().get()) {
                    case TWO_PROC_WRONG_SIZE -> TWO_PROC_WRONG_SIZE;
                    case NON_COMMUTATIVE_UNSAFE -> NON_COMMUTATIVE_UNSAFE;
                    case RADIX_BELOW_TWO -> RADIX_BELOW_TWO;
                    case EMPTY_TYPE_DIVIDES -> EMPTY_TYPE_CRASH;
                    case NO_SUCH_MODULE -> HAN_MODULE_CRASH;
                    default -> ALGORITHM_FAULT;
                };
    }

    static String of(Release release, CallFailure failure) {
        return switch (code(failure) == NESTED_COLLECTIVE_RULE ? NESTED_COLLECTIVE_RULE : cause(failure)) {
            case HAN_MODULE_CRASH ->
                failure.fault().isEmpty()
                        ? "set it to 0 or 1"
                        : "leave allreduce to han, or switch han off, or use 5.0 or later";
            case ALGORITHM_OUT_OF_RANGE ->
                idsOf(
                        release,
                        failure.collective(),
                        failure.selection().tunedId().orElseThrow());
            case NESTED_COLLECTIVE_RULE -> "fix this " + failure.collective() + " setting";
            case TWO_PROC_WRONG_SIZE ->
                failure.selection().decidedBy().orElse(null) instanceof Origin.Forced
                        ? "do not force two_proc; remove this setting"
                        : "keep two_proc to a block for 2 ranks, and follow that with a block for 3";
            case RADIX_BELOW_TWO -> "give it a radix, or fanout, of 2 or more";
            case EMPTY_TYPE_CRASH -> "start this rule at size 1, after one for size 0 with algorithm 0";
            case NON_COMMUTATIVE_UNSAFE ->
                "use algorithm 0 here, or if all your operations commute, say --assume commutative";
            default -> "use other arguments or another algorithm, or upgrade";
        };
    }

    /** The ids that a release has, and where the given one comes from. */
    static String idsOf(Release release, Collective collective, int id) {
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
