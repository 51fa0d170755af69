package org.collsim.check.sections;

import org.collsim.catalogue.Knob;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.calls.Remedies;
import org.collsim.rules.Rule;
import org.collsim.select.Interval;
import org.collsim.select.Measure;

/** Values in a rule that nothing reads. */
final class ColumnCheck {
    private ColumnCheck() {}

    static void run(Subject subject, ConsultedSection.Served block) {
        ConsultedSection in = block.in();
        for (ConsultedSection.RuleSpan span : block.spans()) {
            Rule rule = span.rule();
            if (rule.algorithm() != 0 && !in.names(rule)) {
                unreachedId(subject, block, span);
                continue;
            }
            for (Knob knob : Knob.values()) {
                long value = rule.column(knob);
                if (value != 0 && !(in.names(rule) && in.algorithm(rule).takesFromRule(knob, subject.release))) {
                    // With no algorithm, the value was probably typed one column too far.
                    Severity severity = rule.algorithm() == 0 ? Severity.WARNING : Severity.NOTE;
                    subject.findings.addSmallest(
                            new Topic(Code.PARAMETER_UNUSED, severity, ""),
                            Culprit.at(rule.offset()),
                            rule.offset(),
                            () -> rule.algorithm() == 0
                                    ? new Wording(
                                            "the algorithm is 0, so the default runs and the " + knob + " " + value
                                                    + " is dropped",
                                            "if " + value + " is the algorithm, it belongs in the second column")
                                    : new Wording(
                                            in.collective() + " "
                                                    + in.algorithm(rule).nameIn(subject.release)
                                                    + " does not read a rule's " + knob,
                                            "write 0 there"));
                }
            }
        }
    }

    /** An id that a plain call meets is an error with a witness; one that only uneven counts can meet is left to this. */
    private static void unreachedId(Subject subject, ConsultedSection.Served block, ConsultedSection.RuleSpan span) {
        ConsultedSection in = block.in();
        Measure measure = in.size().measure();
        if (measure != Measure.NOTHING
                && in.collective().takesCounts()
                && subject.calls(in.collective())
                        .narrow(Measure.RANKS, Interval.from(block.ranks()))
                        .narrow(measure, span.bytes())
                        .isEmpty()) {
            subject.findings.add(
                    Code.ALGORITHM_OUT_OF_RANGE,
                    Severity.WARNING,
                    Culprit.at(span.rule().offset()),
                    () -> new Wording(
                            "a " + in.collective() + " whose uneven counts meet this rule aborts: Open MPI "
                                    + subject.release + " has no algorithm "
                                    + span.rule().algorithm(),
                            Remedies.idsOf(
                                    subject.release,
                                    in.collective(),
                                    span.rule().algorithm())));
        }
    }
}
