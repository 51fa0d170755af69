package org.collsim.check.search;

import static org.collsim.check.Code.ALGORITHM_OUT_OF_RANGE;
import static org.collsim.check.Code.PARAMETER_UNUSED;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.RANKS;

import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.check.Severity;
import org.collsim.check.search.ConsultedSection.RuleSpan;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.rules.Rule;
import org.collsim.select.Measure;

/** Values in a rule that nothing reads. */
final class ColumnCheck {
    private ColumnCheck() {}

    static void run(CheckContext context, Served block) {
        ConsultedSection in = block.in();
        for (RuleSpan span : block.spans()) {
            Rule rule = span.rule();
            if (rule.algorithm() != 0 && !in.names(rule)) {
                unreachedId(context, block, span);
                continue;
            }
            for (Knob knob : Knob.values()) {
                long value = rule.column(knob);
                if (value != 0 && !(in.names(rule) && in.algorithm(rule).takesFromRule(knob, context.release))) {
                    // With no algorithm, the value was probably typed one column too far.
                    Severity severity = rule.algorithm() == 0 ? WARNING : NOTE;
                    context.findings.addEarliest(
                            new Topic(PARAMETER_UNUSED, severity, ""),
                            rule.offset(),
                            () -> rule.algorithm() == 0
                                    ? new Wording(
                                            "the algorithm is 0, so the default runs and the " + knob + " " + value
                                                    + " is dropped",
                                            "if " + value + " is the algorithm, it belongs in the second column")
                                    : new Wording(
                                            in.collective() + " "
                                                    + in.algorithm(rule).nameIn(context.release)
                                                    + " does not read a rule's " + knob,
                                            "write 0 there"));
                }
            }
        }
    }

    /** An id that a plain call meets is an error with a witness; one that only uneven counts can meet is left to this. */
    private static void unreachedId(CheckContext context, Served block, RuleSpan span) {
        ConsultedSection in = block.in();
        Measure measure = in.size().measure();
        if (measure != NOTHING
                && in.collective().takesCounts()
                && context.calls(in.collective())
                        .atLeast(RANKS, block.ranks())
                        .narrow(measure, span.bytes())
                        .isEmpty()) {
            context.findings.add(
                    new Topic(ALGORITHM_OUT_OF_RANGE, WARNING, ""),
                    Location.at(span.rule().offset()),
                    () -> new Wording(
                            "a " + in.collective() + " whose uneven counts meet this rule aborts: Open MPI "
                                    + context.release + " has no algorithm "
                                    + span.rule().algorithm(),
                            Remedies.idsOf(
                                    context.release,
                                    in.collective(),
                                    span.rule().algorithm())));
        }
    }
}
