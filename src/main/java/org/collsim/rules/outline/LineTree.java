package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A classic file's values, grouped into sections, blocks and rules.
 *
 * @param leftOver the values after the last entry
 */
record LineTree(Value count, List<TreeEntry<TreeEntry<List<Value>>>> sections, List<Value> leftOver) {
    static final int RULE_COLUMNS = 4;

    /** A section (its id and its blocks) or a block (its communicator size and its rules). */
    record TreeEntry<T>(Value key, Value count, List<T> items) {
        TreeEntry(Value key, Value count) {
            this(key, count, new ArrayList<>());
        }

        boolean isMiscounted() {
            return count.meant() != items.size();
        }
    }

    /** Whether the counts describe exactly what is there. */
    boolean isConsistent() {
        boolean consistent = count.meant() == sections.size() && leftOver.isEmpty();
        for (TreeEntry<TreeEntry<List<Value>>> section : sections) {
            consistent &= !section.isMiscounted();
            for (TreeEntry<List<Value>> block : section.items) {
                consistent &= !block.isMiscounted();
            }
        }
        return consistent;
    }

    /** Whether every line of four values or more starts one of the rules. */
    boolean keepsRuleLines(List<List<Value>> lines) {
        BitSet starts = new BitSet();
        for (TreeEntry<TreeEntry<List<Value>>> section : sections) {
            for (TreeEntry<List<Value>> block : section.items) {
                block.items.forEach(rule -> starts.set(rule.get(0).from()));
            }
        }
        return lines.stream()
                .allMatch(line ->
                        line.size() < RULE_COLUMNS || starts.get(line.get(0).from()));
    }

    /** Groups by the counts, as Open MPI does. Empty if the values run out. */
    static Optional<LineTree> byCounts(List<List<Value>> lines, boolean fifthColumn) {
        List<Value> values = new ArrayList<>();
        List<Boolean> startsLine = new ArrayList<>();
        for (List<Value> line : lines) {
            for (int i = 0; i < line.size(); i++) {
                values.add(line.get(i));
                startsLine.add(i == 0);
            }
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        List<TreeEntry<TreeEntry<List<Value>>>> sections = new ArrayList<>();
        int at = 1;
        while (sections.size() < values.get(0).meant()) {
            if (at + 2 > values.size()) {
                return Optional.empty();
            }
            TreeEntry<TreeEntry<List<Value>>> section = new TreeEntry<>(values.get(at), values.get(at + 1));
            sections.add(section);
            for (at += 2; section.items.size() < section.count.meant(); ) {
                if (at + 2 > values.size()) {
                    return Optional.empty();
                }
                TreeEntry<List<Value>> block = new TreeEntry<>(values.get(at), values.get(at + 1));
                section.items.add(block);
                for (at += 2; block.items.size() < block.count.meant(); ) {
                    int end = at + RULE_COLUMNS;
                    if (end > values.size()) {
                        return Optional.empty();
                    }
                    end += fifthColumn && end < values.size() && !startsLine.get(end) ? 1 : 0;
                    block.items.add(values.subList(at, end));
                    at = end;
                }
            }
        }
        return Optional.of(new LineTree(values.get(0), sections, values.subList(at, values.size())));
    }

    /**
     * Groups by the look of the lines, whatever the counts say: three to five values are a rule, and the values between
     * rules come in pairs. Empty if the file is not laid out so.
     */
    static Optional<LineTree> byLayout(List<List<Value>> lines, int collectiveIds) {
        List<List<Value>> items = new ArrayList<>();
        for (List<Value> line : lines) {
            if (line.size() > RULE_COLUMNS + 1) {
                return Optional.empty();
            }
            items.addAll(line.size() == 2 ? List.of(line.subList(0, 1), line.subList(1, 2)) : List.of(line));
        }
        if (items.isEmpty() || isRule(items, 0)) {
            return Optional.empty();
        }
        LineTree tree = new LineTree(items.get(0).get(0), new ArrayList<>(), new ArrayList<>());
        int at = 1;
        while (at + 1 < items.size()) {
            if (isRule(items, at) || isRule(items, at + 1)) {
                return Optional.empty();
            }
            Value key = items.get(at).get(0);
            Value count = items.get(at + 1).get(0);
            at += 2;
            if (!isRule(items, at) && tree.opensSection(key, count, collectiveIds, items.subList(at, items.size()))) {
                tree.sections.add(new TreeEntry<>(key, count));
            } else if (tree.sections.isEmpty()) {
                return Optional.empty();
            } else {
                TreeEntry<List<Value>> block = new TreeEntry<>(key, count);
                tree.sections.get(tree.sections.size() - 1).items.add(block);
                while (isRule(items, at)) {
                    block.items.add(items.get(at++));
                }
            }
        }
        tree.leftOver.addAll(at < items.size() ? items.get(at) : List.of());
        return Optional.of(tree);
    }

    /** A pair with no rule after it is a section's id and count, or else a block that has no rules. */
    private boolean opensSection(Value key, Value pairCount, int collectiveIds, List<List<Value>> rest) {
        if (sections.isEmpty()) {
            return true;
        }
        TreeEntry<TreeEntry<List<Value>>> open = sections.get(sections.size() - 1);
        long owedBlocks = open.count.meant() - open.items.size();
        if (key.meant() >= collectiveIds || pairCount.meant() == 0 || rest.size() < 2) {
            return owedBlocks <= 0 && sections.size() < count.meant();
        }
        if (owedBlocks <= 0) {
            return true;
        }
        // Either a block has lost its rules or a section has lost blocks. The run of sizes that follows tells which.
        long lastSize = open.items.isEmpty()
                ? -1
                : open.items.get(open.items.size() - 1).key.meant();
        int ascending = ascendingKeys(rest, owedBlocks);
        boolean continues = lastSize < key.meant()
                && (ascending == 0 || key.meant() < rest.get(0).get(0).meant());
        boolean lastOwed = owedBlocks == 1
                && lastSize < key.meant()
                && !isRule(rest, 2)
                && rest.size() > 3
                && rest.get(1).get(0).meant() != 0;
        return !lastOwed && !(continues && ascending + 1 == owedBlocks && ascending != pairCount.meant());
    }

    /** How many pairs in a row have ascending keys, up to a limit. */
    private static int ascendingKeys(List<List<Value>> items, long limit) {
        int pairs = 0;
        long last = -1;
        for (int at = 0;
                at + 1 < items.size() && pairs < limit && items.get(at).get(0).meant() > last;
                pairs++) {
            last = items.get(at).get(0).meant();
            for (at += 2; isRule(items, at); ) {
                at++;
            }
        }
        return pairs;
    }

    private static boolean isRule(List<List<Value>> items, int index) {
        return index < items.size() && items.get(index).size() > 1;
    }
}
