package org.collsim.tune.search;

import java.util.List;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Draft;
import org.collsim.timings.TimedChoice;
import org.jspecify.annotations.Nullable;

/**
 * What the tuner has found for one collective from a number of ranks up, for tuned's file or for han's.
 *
 * @param rules ascending, from size 0
 */
record RankRules(int fromRanks, Distribution distribution, List<SizeRule> rules) {
    /** @param choice null leaves these calls as they are; the default hands them on */
    record SizeRule(long fromBytes, @Nullable TimedChoice choice, String comment) {}

    static int count(List<RankRules> blocks) {
        return blocks.stream().mapToInt(block -> block.rules.size()).sum();
    }

    /** The rules that serve a number of ranks; none if there are no blocks. */
    static List<SizeRule> on(List<RankRules> blocks, long ranks) {
        List<SizeRule> found = List.of();
        for (RankRules block : blocks) {
            found = block.fromRanks <= ranks ? block.rules : found;
        }
        return found;
    }

    Draft.Band band() {
        return new Draft.Band(
                fromRanks,
                rules.stream()
                        .map(rule -> new Draft.Step(
                                rule.fromBytes, rule.choice == null ? null : rule.choice.choice(), rule.comment))
                        .toList(),
                List.of(),
                distribution);
    }
}
