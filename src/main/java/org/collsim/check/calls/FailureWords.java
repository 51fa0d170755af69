package org.collsim.check.calls;

import java.util.Optional;
import java.util.Set;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Subject;
import org.collsim.check.Witness;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;

/** What the checks of failing calls have in common: the order of their calls, their words and their witnesses. */
final class FailureWords {
    /** With smaller elements, a wrong order may happen to give the right bytes. */
    private static final int NON_COMMUTATIVE_TYPE_BYTES = 16;

    private static final int BYTES_BITS = 31;

    private FailureWords() {}

    /** The call of a region that is easiest to try for real. */
    static Call plainest(Region region) {
        boolean ordered = !region.interval(Measure.COMMUTATIVE).contains(1);
        return region.narrow(Measure.TYPE_BYTES, Interval.from(ordered ? NON_COMMUTATIVE_TYPE_BYTES : 1))
                .smallestCall()
                .or(region::smallestCall)
                .orElseThrow();
    }

    /** Orders calls: those whose failure a real run is sure to show first, then by ranks, then by bytes. */
    static long size(Call call) {
        long bytes = Math.min(Integer.MAX_VALUE, call.blockBytes());
        boolean shows = call.commutative() || call.common().recvTypeBytes() >= NON_COMMUTATIVE_TYPE_BYTES;
        return (shows && (bytes > 0 || call.collective() == Collective.BARRIER) ? 0 : 1L << 62)
                + ((long) call.commSize() << BYTES_BITS)
                + bytes;
    }

    /** Such as {@code allgather of 16 B on 3 ranks aborts with MPI_ERR_ARG}. */
    static String failure(Call call, Set<Outcome> outcomes) {
        String size = call.blockBytes() > 0
                ? Sizes.format(call.blockBytes())
                : Words.count(call.significant(call.root()).recvCount(), "element") + " of size 0";
        return (call.commutative() ? "" : "a non-commutative ") + call.collective()
                + (call.collective() == Collective.BARRIER
                        ? ""
                        : call.counts().isEmpty() ? " of " + size : " of uneven counts")
                + " on " + call.commSize() + " ranks "
                + (outcomes.size() > 3
                        ? "fails in one of several ways"
                        : Words.list(outcomes.stream().map(FailureWords::verb).toList(), "or"));
    }

    /** The finding of a call whose prognosis has trouble. */
    static Wording wording(Subject.View view, Call call, String remedy) {
        Prognosis prognosis = Prognosis.of(view.selector, call);
        Prognosis.Trouble trouble = prognosis.trouble().orElseThrow();
        String algorithm = prognosis
                .root()
                .executed()
                .filter(choice -> !choice.algorithm().isTwoProc())
                .map(choice -> " in " + choice.nameIn(view.selector.release()))
                .orElse("");
        String where = trouble.path().isEmpty()
                ? algorithm + ": " + trouble.why()
                : " too, in the " + trouble.collective() + " that its algorithm calls";
        String inPlace = call.arguments(call.root()).inPlace() ? "with MPI_IN_PLACE, " : "";
        return new Wording(
                view.proviso() + inPlace + failure(call, trouble.outcomes()) + where, remedy, witness(view, prognosis));
    }

    /** The call as a witness, if it fails with the configuration as it is. */
    static Optional<Witness> witness(Subject.View view, Prognosis prognosis) {
        return view.real ? Witness.of(view.selector, prognosis) : Optional.empty();
    }

    private static String verb(Outcome outcome) {
        return switch (outcome) {
            case OK -> "works";
            case WRONG -> "gives a wrong result";
            case HANG -> "hangs";
            case CRASH -> "crashes";
            default -> "aborts with " + outcome;
        };
    }
}
