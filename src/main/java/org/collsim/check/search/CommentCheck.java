package org.collsim.check.search;

import static org.collsim.check.Code.COMMENT_DISAGREES;
import static org.collsim.check.Code.MESSAGE_SIZE_MEANING;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.io.text.Sizes;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine;

/** Rules whose comment shows that their author expects something else. */
final class CommentCheck {
    /** Past this, a line is no rule with a remark. */
    private static final int MAX_LINE_BYTES = 400;

    private static final Pattern SIZE = Pattern.compile("(?:message|msg) size (\\d{1,18})(?=,|$)");
    private static final Pattern ALGORITHM = Pattern.compile(", ?([a-z][a-z_ -]*[a-z]) (\\d{1,2}), ?(?:no )?topo");
    private static final Pattern ONE_MESSAGE = Pattern.compile("(message|msg) size|\\d ?[km]?i?b\\b|\\d[km]\\b|bytes");
    private static final Pattern AWARE = Pattern.compile("total|ranks|procs|x ?\\d|\\*");

    private CommentCheck() {}

    static void run(CheckContext context, Served block) {
        ConsultedSection in = block.in();
        for (Rule rule : in.isClassic() ? block.block().rules() : List.<Rule>of()) {
            String comment = comment(in.file().text(), rule.offset());
            if (comment.isEmpty()) {
                continue;
            }
            Matcher size = SIZE.matcher(comment);
            if (size.find() && Long.parseLong(size.group(1)) != rule.minBytes()) {
                disagree(context, rule, "size " + size.group(1), "size " + rule.minBytes());
            }
            Matcher algorithm = ALGORITHM.matcher(comment);
            if (algorithm.find() && Integer.parseInt(algorithm.group(2)) != rule.algorithm()) {
                disagree(context, rule, "algorithm " + algorithm.group(2), "algorithm " + rule.algorithm());
            }
            boolean allRanks = in.size().measure() == TOTAL_BYTES && in.collective() != REDUCE_SCATTER;
            if (allRanks
                    && rule.minBytes() > 0
                    && ONE_MESSAGE.matcher(comment).find()
                    && !AWARE.matcher(comment).find()) {
                context.findings.addEarliest(
                        new Topic(MESSAGE_SIZE_MEANING, NOTE, ""),
                        rule.offset(),
                        () -> new Wording(
                                in.collective() + " looks up " + in.size() + ", so on " + block.ranks()
                                        + " ranks this rule starts at "
                                        + Sizes.format((rule.minBytes() - 1) / block.ranks() + 1) + " per rank",
                                "if " + Sizes.format(rule.minBytes()) + " per rank is meant, multiply it by "
                                        + block.ranks()));
            }
        }
    }

    /** The comment beside an offset, in lower case. */
    static String comment(RuleText text, int offset) {
        SyntaxLine line = SyntaxLine.at(text, offset);
        return line.end() - offset < MAX_LINE_BYTES ? line.comment().toLowerCase(Locale.ROOT) : "";
    }

    private static void disagree(CheckContext context, Rule rule, String said, String read) {
        context.findings.addEarliest(
                new Topic(COMMENT_DISAGREES, NOTE, ""),
                rule.offset(),
                () -> new Wording("the comment says " + said + ", but the rule has " + read, "fix whichever is wrong"));
    }
}
