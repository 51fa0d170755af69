package org.collsim.rules;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The rules for one range of communicator sizes.
 *
 * @param minRanks the size written in a classic file, or {@code comm_size_min}
 * @param maxRanks {@code comm_size_max}; a classic block names none, and has the largest value
 * @param offset where it starts in the file
 */
public record Block(int minRanks, int maxRanks, Distribution distribution, List<Rule> rules, int offset) {

    /** A JSON block's {@code comm_rank_distribution}. */
    public enum Distribution {
        ANY,
        SINGLE_NODE,
        ONE_PER_NODE
    }

    public Block {
        rules = List.copyOf(rules);
    }

    /** Whether any rule has an algorithm other than 0. */
    public boolean namesAlgorithm() {
        return rules.stream().anyMatch(rule -> rule.algorithm() != 0);
    }

    /** Whether each rule starts above the one before it. */
    public boolean rulesAscend() {
        return IntStream.range(1, rules.size())
                .allMatch(i -> rules.get(i - 1).minBytes() < rules.get(i).minBytes());
    }
}
