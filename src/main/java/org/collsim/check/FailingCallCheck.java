package org.collsim.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Findings.Topic;
import org.collsim.check.Findings.Wording;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Cell;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selection;

/** Calls that fail although all ranks agree: on an id that does not exist, or on one of an algorithm's hazards. */
final class FailingCallCheck {
    /** Beyond these, a product that wraps is a curiosity rather than a risk. */
    private static final int LIKELY_RANKS = 1 << 14;

    private static final long LIKELY_BYTES = 1L << 30;

    /** Calls that fail, and the rule or setting to blame. */
    record Failing(Region region, Spot spot, Severity severity) {}

    private final Subject subject;
    private final Subject.View view;
    private final HazardSearch search;
    private final List<Failing> failing = new ArrayList<>();

    private FailingCallCheck(Subject subject, Subject.View view) {
        this.subject = subject;
        this.view = view;
        search = new HazardSearch(subject.release);
    }

    /** Returns the failing regions that a collective nested in another could reach. */
    static List<Failing> run(Subject subject, Subject.View view) {
        FailingCallCheck check = new FailingCallCheck(subject, view);
        for (Collective collective : Collective.values()) {
            if (view.touches(collective)) {
                view.cells(collective).forEach(check::examine);
            }
        }
        return check.failing;
    }

    private void examine(Cell cell) {
        Optional<Spot> spot = Subject.spot(cell.selection());
        if (!view.real && spot.filter(place -> place.setting() == null).isEmpty()) {
            return; // what does not come from the file has been seen as it is
        }
        if (cell.selection() instanceof Selection.OutOfRange) {
            report(
                    Code.ALGORITHM_OUT_OF_RANGE,
                    Severity.ERROR,
                    spot.orElseThrow(),
                    cell.region().smallestCall().orElseThrow());
            failing.add(new Failing(cell.region(), spot.get(), Severity.ERROR));
        } else if (cell.selection() instanceof Selection.Tuned tuned) {
            for (Hazard hazard : search.hazardsOf(tuned.choice())) {
                boolean radixParameter =
                        hazard == Hazard.RADIX_BELOW_TWO && tuned.choice().algorithm() == TunedAlgorithm.BCAST_KNOMIAL;
                Optional<Spot> blamed = radixParameter ? subject.spotOf(TunedParameters.KNOMIAL_RADIX) : spot;
                if (blamed.isPresent()
                        && !(hazard == Hazard.SEND_COUNT_MISUSED && subject.assumes(Assumption.SAME_ARGUMENTS))) {
                    search.find(hazard, tuned.choice(), cell.region())
                            .ifPresent(call -> report(hazard, blamed.get(), cell.region(), call));
                }
            }
        }
    }

    private void report(Hazard hazard, Spot spot, Region region, Call call) {
        Code code = switch (hazard) {
            case TWO_PROC_WRONG_SIZE -> Code.TWO_PROC_WRONG_SIZE;
            case NON_COMMUTATIVE_UNSAFE -> Code.NON_COMMUTATIVE_UNSAFE;
            case RADIX_BELOW_TWO -> Code.RADIX_BELOW_TWO;
            case EMPTY_TYPE_DIVIDES -> Code.EMPTY_TYPE_CRASH;
            case SEND_COUNT_MISUSED, IN_PLACE_UNSUPPORTED -> Code.SEND_ARGUMENTS_MISUSED;
            case SEGMENT_PRODUCT_WRAPS -> Code.INTEGER_TRUNCATION;
            default -> Code.ALGORITHM_FAULT;
        };
        Severity severity = switch (code) {
            case NON_COMMUTATIVE_UNSAFE, SEND_ARGUMENTS_MISUSED -> Severity.WARNING;
            case INTEGER_TRUNCATION ->
                call.commSize() <= LIKELY_RANKS && call.blockBytes() <= LIKELY_BYTES ? Severity.WARNING : Severity.NOTE;
            default -> Severity.ERROR;
        };
        report(code, severity, spot, call);
        if (severity == Severity.ERROR || code == Code.NON_COMMUTATIVE_UNSAFE) {
            failing.add(new Failing(HazardSearch.narrow(hazard, region), spot, severity));
        }
    }

    private void report(Code code, Severity severity, Spot spot, Call call) {
        String topic = severity == Severity.ERROR ? call.collective().toString() : "";
        subject.findings.addSmallest(new Topic(code, severity, topic), spot, FailureWords.size(call), () -> {
            Prognosis prognosis = Prognosis.of(view.selector, call);
            Prognosis.Trouble trouble = prognosis.trouble().orElseThrow();
            String algorithm = prognosis
                    .root()
                    .executed()
                    .filter(choice -> !choice.algorithm().isTwoProc())
                    .map(choice -> " in " + choice.algorithm().nameIn(subject.release))
                    .orElse("");
            return new Wording(
                    view.proviso() + FailureWords.failure(call, trouble.outcomes()) + algorithm + ": " + trouble.why(),
                    remedy(code, call.collective(), trouble.selection()),
                    // A call that wraps needs gigabytes, so nobody would replay it.
                    code == Code.INTEGER_TRUNCATION
                            ? Optional.empty()
                            : FailureWords.witness(view, call, trouble.outcomes()));
        });
    }

    private String remedy(Code code, Collective collective, Selection selection) {
        return switch (code) {
            case ALGORITHM_OUT_OF_RANGE -> idsOf(subject.release, collective, ((Selection.OutOfRange) selection).id());
            case TWO_PROC_WRONG_SIZE -> "keep two_proc to a block for 2 ranks, and follow that with a block for 3";
            case RADIX_BELOW_TWO -> "give it a radix, or fanout, of 2 or more";
            case ALGORITHM_FAULT -> "use other arguments or another algorithm, or upgrade";
            case EMPTY_TYPE_CRASH -> "start this rule at size 1, after one for size 0 with algorithm 0";
            case NON_COMMUTATIVE_UNSAFE ->
                "use algorithm 0 here, or if all your operations commute, say --assume commutative";
            case SEND_ARGUMENTS_MISUSED -> "use another algorithm, or say --assume same-arguments";
            default -> "use ring, which does not segment, or a segment size below 2^31 / ranks";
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
