package org.collsim.site.shell;

import java.util.List;
import java.util.Map;
import org.apache.commons.io.FilenameUtils;

/** The conditions of {@code test}, {@code [[ ]]} and {@code case}. Those on files are unknown: the job runs elsewhere. */
final class Comparisons {
    private static final Map<String, String> OF_NUMBERS =
            Map.of("-eq", "==", "-ne", "!=", "-lt", "<", "-le", "<=", "-gt", ">", "-ge", ">=");

    private static final int MAX_WORDS = 100;

    private Comparisons() {}

    /** @param patterns whether the right side of = is a pattern */
    static Truth test(List<String> words, boolean patterns) {
        if (words.size() > MAX_WORDS || words.stream().anyMatch(word -> word.startsWith("("))) {
            return Truth.UNKNOWN;
        }
        for (String joint : List.of("||", "-o", "&&", "-a")) {
            int at = words.indexOf(joint);
            if (at > 0 && words.size() > 3) {
                Truth left = test(words.subList(0, at), patterns);
                Truth right = test(words.subList(at + 1, words.size()), patterns);
                return joint.equals("||") || joint.equals("-o") ? left.or(right) : left.and(right);
            }
        }
        if (words.isEmpty() || !words.stream().allMatch(ShellWord::isKnown)) {
            return words.isEmpty() ? Truth.FALSE : Truth.UNKNOWN;
        }
        String first = words.getFirst();
        if (first.equals("!") && words.size() > 1) {
            return test(words.subList(1, words.size()), patterns).not();
        } else if (words.size() == 1 || (words.size() == 2 && first.matches("-[nz]"))) {
            return Truth.of(words.getLast().isEmpty() == (words.size() == 2 && first.equals("-z")));
        } else if (words.size() != 3) {
            return Truth.UNKNOWN;
        } else if (words.get(1).matches("[=!]?=")) {
            Truth same = patterns ? matches(first, words.get(2)) : Truth.of(first.equals(words.get(2)));
            return words.get(1).equals("!=") ? same.not() : same;
        }
        String operator = OF_NUMBERS.get(words.get(1));
        Long holds = operator == null
                ? null
                : Arithmetic.apply(Arithmetic.number(first), operator, Arithmetic.number(words.get(2)));
        return holds == null ? Truth.UNKNOWN : Truth.of(holds != 0);
    }

    static Truth matches(String value, String pattern) {
        boolean plain =
                ShellWord.isKnown(value + pattern) && !pattern.matches("(?s).*[\\[(\\\\].*") && pattern.length() < 100;
        return pattern.equals("*")
                ? Truth.TRUE
                : plain ? Truth.of(FilenameUtils.wildcardMatch(value, pattern)) : Truth.UNKNOWN;
    }
}
