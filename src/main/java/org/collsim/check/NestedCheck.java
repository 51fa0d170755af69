package org.collsim.check;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.NestedCalls;
import org.collsim.check.FailingCallCheck.Failing;
import org.collsim.check.Findings.Topic;
import org.collsim.check.Findings.Wording;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Cell;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selection;

/** Collectives that fail because their algorithm calls another, whose rule fails. */
final class NestedCheck {
    /** Every failing rule has a finding already, so a few of each collective are enough to show how far it spreads. */
    private static final int MAX_FOLLOWED = 24;

    private static final List<Collective> CALLED =
            List.of(Collective.ALLGATHER, Collective.BCAST, Collective.GATHER, Collective.REDUCE, Collective.SCATTER);
    private static final List<Collective> CALLERS = List.of(
            Collective.ALLREDUCE,
            Collective.ALLGATHER,
            Collective.ALLGATHERV,
            Collective.REDUCE_SCATTER,
            Collective.REDUCE_SCATTER_BLOCK);

    private NestedCheck() {}

    static void run(Subject subject, Subject.View view, List<Failing> failing) {
        for (Collective inner : CALLED) {
            failing.stream()
                    .filter(each -> each.region().collective() == inner)
                    .sorted(Comparator.comparing(Failing::severity))
                    .limit(MAX_FOLLOWED)
                    .forEach(each -> CALLERS.forEach(outer -> follow(subject, view, each, outer)));
        }
    }

    private static void follow(Subject subject, Subject.View view, Failing inner, Collective outer) {
        Region own = inner.region();
        Collective called = own.collective();
        // The inner call moves the outer one's block, or all its blocks at once.
        boolean allBlocks = outer.hasBlockPerRank() && !called.hasBlockPerRank();
        Region region = subject.calls(outer)
                .narrow(Measure.RANKS, own.ranks())
                .narrow(Measure.COMMUTATIVE, called.isReduction() ? own.interval(Measure.COMMUTATIVE) : Interval.of(1))
                .narrow(Measure.TYPE_BYTES, own.interval(Measure.TYPE_BYTES))
                .narrow(allBlocks ? Measure.TOTAL_BYTES : Measure.BLOCK_BYTES, own.interval(Measure.BLOCK_BYTES))
                .narrow(Measure.TOTAL_BYTES, own.interval(Measure.TOTAL_BYTES));
        for (Cell cell : view.selector.cells(region)) {
            for (Call call : mayCall(subject, cell) ? HazardSearch.smallestCalls(cell.region()) : List.<Call>of()) {
                Optional<Prognosis.Trouble> trouble =
                        Prognosis.of(view.selector, call).trouble();
                if (trouble.isPresent() && trouble.get().collective() == called && called != outer) {
                    report(subject, view, inner, call, trouble.get());
                    break;
                }
            }
        }
    }

    /** A quick test that spares most cells the search; an algorithm may also fall back to one that calls. */
    private static boolean mayCall(Subject subject, Cell cell) {
        Collective collective = cell.region().collective();
        return collective == Collective.REDUCE_SCATTER_BLOCK
                || (cell.selection() instanceof Selection.Tuned tuned
                        && !NestedCalls.of(subject.release, tuned.choice(), Call.of(collective, 2, 1, 1))
                                .isEmpty());
    }

    private static void report(
            Subject subject, Subject.View view, Failing inner, Call call, Prognosis.Trouble trouble) {
        subject.findings.addSmallest(
                new Topic(Code.NESTED_COLLECTIVE_RULE, call.commutative() ? inner.severity() : Severity.WARNING, ""),
                inner.spot().setting() == null
                        ? Subject.spot(trouble.selection()).orElse(inner.spot())
                        : inner.spot(),
                FailureWords.size(call),
                () -> new Wording(
                        view.proviso() + FailureWords.failure(call, trouble.outcomes()) + " too" + ", in the "
                                + trouble.collective() + " that its algorithm calls",
                        "mend this " + trouble.collective() + " setting",
                        FailureWords.witness(view, call, trouble.outcomes())));
    }
}
