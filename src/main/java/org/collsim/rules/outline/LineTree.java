package org.collsim.rules.outline;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.syntax.SyntaxNode;

/**
 * A classic file's values, grouped into sections, blocks and rules.
 *
 * @param leftOver the values after the last entry
 */
record LineTree(SyntaxNode root, List<Token> leftOver) {
    static final int RULE_COLUMNS = 4;

    /** Below the file, its sections and their blocks. */
    private static final int RULE_DEPTH = 3;

    /** Whether the counts describe exactly what is there. */
    boolean isConsistent() {
        return leftOver.isEmpty()
                && IntStream.range(0, RULE_DEPTH).allMatch(depth -> nodes(depth).allMatch(node -> node.owed() == 0));
    }

    private Stream<SyntaxNode> nodes(int depth) {
        return depth == 0 ? Stream.of(root) : nodes(depth - 1).flatMap(node -> node.children().stream());
    }

    /** Whether every line of four values or more starts one of the rules. */
    boolean keepsRuleLines(List<List<Token>> lines) {
        BitSet starts = new BitSet();
        nodes(RULE_DEPTH).forEach(rule -> starts.set(rule.key().from()));
        return lines.stream()
                .allMatch(line ->
                        line.size() < RULE_COLUMNS || starts.get(line.getFirst().from()));
    }

    /** Groups by the counts, as Open MPI does. Empty if the values run out. */
    static Optional<LineTree> byCounts(List<List<Token>> lines, boolean fifthColumn) {
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        List<Token> values = lines.stream().flatMap(List::stream).toList();
        Set<Token> lineStarts = lines.stream().map(List::getFirst).collect(toSet());
        SyntaxNode root = SyntaxNode.counting(values.getFirst());
        // The file, the section and the block that are being filled.
        List<SyntaxNode> open = new ArrayList<>(List.of(root));
        int at = 1;
        while (!open.isEmpty()) {
            SyntaxNode parent = open.getLast();
            boolean isRule = open.size() == RULE_DEPTH;
            int end = at + (isRule ? RULE_COLUMNS : 2);
            if (parent.owed() <= 0) {
                open.removeLast();
                continue;
            } else if (end > values.size()) {
                return Optional.empty();
            } else if (isRule) {
                end += fifthColumn && end < values.size() && !lineStarts.contains(values.get(end)) ? 1 : 0;
                parent.add(SyntaxNode.rule(values.subList(at, end)));
            } else {
                open.add(parent.add(SyntaxNode.counting(values.get(at), values.get(at + 1))));
            }
            at = end;
        }
        return Optional.of(new LineTree(root, values.subList(at, values.size())));
    }

    /**
     * Groups by the look of the lines, whatever the counts say: three to five values are a rule, and the values between
     * rules come in pairs. Empty if the file is not laid out so.
     */
    static Optional<LineTree> byLayout(List<List<Token>> lines, int collectiveIds) {
        List<List<Token>> items = new ArrayList<>();
        for (List<Token> line : lines) {
            if (line.size() > RULE_COLUMNS + 1) {
                return Optional.empty();
            }
            items.addAll(line.size() == 2 ? List.of(line.subList(0, 1), line.subList(1, 2)) : List.of(line));
        }
        if (items.isEmpty() || isRule(items, 0)) {
            return Optional.empty();
        }
        SyntaxNode root = SyntaxNode.counting(items.getFirst().getFirst());
        int at = 1;
        while (at + 1 < items.size()) {
            if (isRule(items, at) || isRule(items, at + 1)) {
                return Optional.empty();
            }
            Token key = items.get(at).getFirst();
            Token count = items.get(at + 1).getFirst();
            at += 2;
            if (!isRule(items, at) && opensSection(root, key, count, collectiveIds, items.subList(at, items.size()))) {
                root.add(SyntaxNode.counting(key, count));
            } else if (root.children().isEmpty()) {
                return Optional.empty();
            } else {
                SyntaxNode block = root.lastChild().add(SyntaxNode.counting(key, count));
                while (isRule(items, at)) {
                    block.add(SyntaxNode.rule(items.get(at++)));
                }
            }
        }
        return Optional.of(new LineTree(root, at < items.size() ? items.get(at) : List.of()));
    }

    /** A pair with no rule after it is a section's id and count, or else a block that has no rules. */
    private static boolean opensSection(
            SyntaxNode root, Token key, Token pairCount, int collectiveIds, List<List<Token>> rest) {
        if (root.children().isEmpty()) {
            return true;
        }
        SyntaxNode open = root.lastChild();
        long owedBlocks = open.owed();
        if (key.value() >= collectiveIds || pairCount.value() == 0 || rest.size() < 2) {
            return owedBlocks <= 0 && root.owed() > 0;
        }
        if (owedBlocks <= 0) {
            return true;
        }
        // Either a block has lost its rules or a section has lost blocks. The run of sizes that follows tells which.
        long lastSize = open.children().isEmpty() ? -1 : open.lastChild().key().value();
        int ascending = ascendingKeys(rest, owedBlocks);
        boolean continues = lastSize < key.value()
                && (ascending == 0 || key.value() < rest.getFirst().getFirst().value());
        boolean lastOwed = owedBlocks == 1
                && lastSize < key.value()
                && !isRule(rest, 2)
                && rest.size() > 3
                && rest.get(1).getFirst().value() != 0;
        return !lastOwed && !(continues && ascending + 1 == owedBlocks && ascending != pairCount.value());
    }

    /** How many pairs in a row have ascending keys, up to a limit. */
    private static int ascendingKeys(List<List<Token>> items, long limit) {
        int pairs = 0;
        long last = -1;
        for (int at = 0;
                at + 1 < items.size()
                        && pairs < limit
                        && items.get(at).getFirst().value() > last;
                pairs++) {
            last = items.get(at).getFirst().value();
            for (at += 2; isRule(items, at); ) {
                at++;
            }
        }
        return pairs;
    }

    private static boolean isRule(List<List<Token>> items, int index) {
        return index < items.size() && items.get(index).size() > 1;
    }
}
