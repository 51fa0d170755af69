package org.collsim.check.search;

import static org.collsim.check.Code.ALGORITHM_FALLS_BACK;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.Fallbacks;
import org.collsim.check.search.ConsultedSection.RuleSpan;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mpi.Call;
import org.collsim.rules.Rule;

/** Rules whose algorithm, on the block's own number of ranks, always turns to another. */
final class FallbackCheck {
    private FallbackCheck() {}

    static void run(CheckContext context, Served block) {
        ConsultedSection in = block.in();
        int ranks = block.ranks();
        for (RuleSpan span : block.spans()) {
            Rule rule = span.rule();
            // Fallbacks are for too few elements, so if the rule's largest call in single bytes meets one, all do.
            long most = in.size().measure() == TOTAL_BYTES
                    ? span.bytes().max() / ranks
                    : span.bytes().max();
            if (!in.names(rule) || most == 0) {
                continue;
            }
            Call largest = Call.of(in.collective(), ranks, (int) Math.min(most, Integer.MAX_VALUE / ranks), 1);
            Choice choice = Choice.of(context.release, in.algorithm(rule), rule.fanout(), rule.segmentBytes(), 0);
            List<Fallback> chain = Fallbacks.chain(context.release, choice, largest, 0);
            boolean capped =
                    most > Integer.MAX_VALUE / ranks && largest.count() < 2L * ranks * Math.max(1, rule.segmentBytes());
            if (!chain.isEmpty() && !capped) {
                context.findings.addEarliest(
                        new Topic(ALGORITHM_FALLS_BACK, NOTE, ""),
                        rule.offset(),
                        () -> new Wording(
                                "on " + ranks + " ranks this rule's " + in.collective() + " runs "
                                        + chain.getLast().to().algorithm().nameIn(context.release) + ", never "
                                        + choice.algorithm().nameIn(context.release) + ": "
                                        + chain.getFirst().condition(),
                                "name the algorithm that runs, or move the threshold"));
            }
        }
    }
}
