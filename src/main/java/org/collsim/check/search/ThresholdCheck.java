package org.collsim.check.search;

import static org.collsim.check.Code.INTEGER_TRUNCATION;
import static org.collsim.check.Code.IN_PLACE_SIZE_ZERO;
import static org.collsim.check.Code.MESSAGE_SIZE_MEANING;
import static org.collsim.check.Code.SIZE_NEVER_VARIES;
import static org.collsim.check.Code.UNSORTED_OR_REPEATED_ENTRY;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.collsim.check.Code;
import org.collsim.check.Severity;
import org.collsim.check.search.ConsultedSection.RuleSpan;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.rules.Rule;
import org.collsim.select.MessageSize;

/** Size thresholds that no call meets, or that calls meet at other sizes than they seem to. */
record ThresholdCheck(CheckContext context, ConsultedSection in, Served block) {

    static void run(CheckContext context, Served block) {
        ThresholdCheck check = new ThresholdCheck(context, block.in(), block);
        if (block.in().isClassic()) {
            check.order();
        } else {
            check.hiddenRules();
        }
        block.spans().forEach(check::meaning);
        check.inPlace();
    }

    private void order() {
        List<Rule> rules = block.block().rules();
        for (int i = 1; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            Rule before = rules.get(i - 1);
            if (rule.minBytes() <= before.minBytes()) {
                report(
                        UNSORTED_OR_REPEATED_ENTRY,
                        WARNING,
                        rule,
                        () -> new Wording(
                                "this rule for size " + rule.minBytes() + " follows one for " + before.minBytes()
                                        + ", so one of them covers other sizes than it says, or none",
                                "sort the rules by size, each size once"));
            } else if (rule.sameChoiceAs(before)) {
                report(
                        UNSORTED_OR_REPEATED_ENTRY,
                        NOTE,
                        rule,
                        () -> new Wording(
                                "this rule says the same as the one before it", "remove it, or check its algorithm"));
            }
        }
    }

    private void hiddenRules() {
        Set<Rule> live = new HashSet<>();
        block.spans().forEach(span -> live.add(span.rule()));
        for (Rule rule : block.block().rules()) {
            if (!live.contains(rule)) {
                report(
                        UNSORTED_OR_REPEATED_ENTRY,
                        WARNING,
                        rule,
                        () -> new Wording(
                                "no size gets this rule: its range is empty, or earlier rules cover it",
                                "the first match wins, so give the earlier rule a msg_size_max"));
            }
        }
    }

    private void meaning(RuleSpan span) {
        Rule rule = span.rule();
        long from = span.bytes().min();
        MessageSize size = in.size();
        Collective collective = in.collective();
        if (from == 0) {
            return;
        }
        if (size.measure() == NOTHING || size.measure() == TYPE_BYTES_TIMES_RANKS) {
            report(
                    SIZE_NEVER_VARIES,
                    WARNING,
                    rule,
                    () -> new Wording(
                            size.measure() == NOTHING
                                    ? "this rule never applies: the size that " + collective + " looks up is always 0"
                                    : "this threshold does not follow the message: " + collective + " looks up " + size,
                            "give each block one rule, for size 0"));
        } else if (size.measure() == TOTAL_BYTES
                && span.bytes().max() < block.ranks()
                && collective != REDUCE_SCATTER) {
            report(
                    MESSAGE_SIZE_MEANING,
                    WARNING,
                    rule,
                    () -> new Wording(
                            "this rule never applies: " + collective + " looks up " + size + ", which on "
                                    + block.ranks() + " ranks is at least " + block.ranks()
                                    + "; the sizes seem to be per rank",
                            "multiply every threshold of " + collective
                                    + " by its block's number of ranks, as check --fix --per-rank-sizes does"));
        } else if (size.width() == MessageSize.Width.INT_ELEMENTS && from > Integer.MAX_VALUE) {
            report(
                    INTEGER_TRUNCATION,
                    WARNING,
                    rule,
                    () -> new Wording(
                            "from 2^31 elements over all ranks, the size that " + collective
                                    + " looks up wraps, so such calls get"
                                    + " an arbitrary rule; only large datatypes reach this one as meant",
                            "keep thresholds below 2 GiB"));
        }
    }

    private void inPlace() {
        List<RuleSpan> spans = block.spans();
        boolean looksUpSendSide = in.collective() == ALLGATHER || in.collective() == ALLGATHERV;
        if (looksUpSendSide
                && spans.size() > 1
                && spans.getFirst().bytes().min() == 0
                && in.names(spans.getFirst().rule())
                && !context.assumes(Assumption.SAME_ARGUMENTS)) {
            Rule first = spans.getFirst().rule();
            report(
                    IN_PLACE_SIZE_ZERO,
                    NOTE,
                    first,
                    () -> new Wording(
                            "an " + in.collective() + " with MPI_IN_PLACE looks up size 0, so it gets "
                                    + in.algorithm(first).nameIn(context.release) + " also from "
                                    + Sizes.format(spans.get(1).bytes().min()) + " up",
                            "if that suits only small messages, start it at size 1, after a rule for size 0 that suits all"));
        }
    }

    private void report(Code code, Severity severity, Rule rule, Supplier<Wording> wording) {
        context.findings.addEarliest(new Topic(code, severity, "rule"), rule.offset(), wording);
    }
}
