package org.collsim.rules.syntax;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.collsim.io.text.Words;
import org.collsim.rules.Edit;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine;
import org.collsim.rules.SyntaxLine.Token;
import org.jspecify.annotations.Nullable;

/**
 * Changes a file through its tree. Counts follow, new lines take their neighbours' indentation and the file's line
 * end, and every other byte stays. Nodes and indexes are those of the file as it was read.
 */
public final class Editor {
    /**
     * What to insert.
     *
     * @param values a rule's columns, or the key of a section, level or block
     * @param children null for a rule, which has no count
     */
    public record NewNode(
            String values, String comment, @Nullable List<NewNode> children) {
        public static NewNode rule(String columns, String comment) {
            return new NewNode(columns, comment, null);
        }
    }

    private record Insertion(SyntaxNode parent, int index, NewNode node) {}

    private final RuleText text;
    private final List<Edit> changes = new ArrayList<>();
    private final List<Insertion> insertions = new ArrayList<>();
    private final Map<Token, Integer> counts = new HashMap<>();

    public Editor(RuleText text) {
        this.text = text;
    }

    public Editor replace(Token token, Object value) {
        changes.add(token.replaceWith(value));
        return this;
    }

    /** Inserts before the child of that index, or after the last. */
    public Editor insert(SyntaxNode parent, int index, NewNode node) {
        insertions.add(new Insertion(parent, index, node));
        return recount(parent, 1);
    }

    /** Removes a child, with its lines and their comments if it shares them with nothing else. */
    public Editor remove(SyntaxNode parent, int index) {
        SyntaxNode child = parent.children().get(index);
        SyntaxLine first = SyntaxLine.at(text, child.key().from());
        SyntaxLine last = SyntaxLine.at(text, child.end() - 1);
        Edit removal = endBefore(parent, index) <= first.start() && last.endsAt(child.end())
                ? new Edit(text.lineEnd(first.number() - 1), last.end(), "")
                : new Edit(child.key().from(), child.end(), "");
        changes.add(removal);
        return recount(parent, -1);
    }

    public List<Edit> edits() {
        // Where a block and its section end together, the block's new rules come before the section's new blocks.
        insertions.sort(
                comparingInt((Insertion each) -> -each.parent.count().from()).thenComparingInt(Insertion::index));
        Map<Integer, StringBuilder> added = new TreeMap<>();
        for (Insertion each : insertions) {
            int end = endBefore(each.parent, each.index);
            SyntaxLine line = SyntaxLine.at(text, end - 1);
            boolean endsLine = line.endsAt(end);
            StringBuilder out = added.computeIfAbsent(endsLine ? line.end() : end, _ -> new StringBuilder());
            write(each.node, neighbour(each.parent, each.index), out);
            out.append(endsLine ? "" : text.lineEndStyle());
        }
        List<Edit> edits = new ArrayList<>(changes);
        added.forEach((offset, lines) -> edits.add(new Edit(offset, offset, lines.toString())));
        counts.forEach((token, count) -> edits.add(token.replaceWith(count)));
        return edits;
    }

    private Editor recount(SyntaxNode parent, int change) {
        counts.put(
                parent.count(),
                counts.getOrDefault(parent.count(), parent.children().size()) + change);
        return this;
    }

    private static int endBefore(SyntaxNode parent, int index) {
        return index == 0
                ? parent.count().to()
                : parent.children().get(index - 1).end();
    }

    private static SyntaxNode neighbour(SyntaxNode parent, int index) {
        return parent.children().isEmpty() ? parent : parent.children().get(Math.max(0, index - 1));
    }

    private void write(NewNode node, SyntaxNode model, StringBuilder out) {
        line(model.key(), out).append(node.values);
        out.append(node.comment.isEmpty() ? "" : " # " + Words.printable(node.comment));
        if (node.children != null) {
            line(model.count(), out).append(node.children.size());
            node.children.forEach(child -> write(child, neighbour(model, 0), out));
        }
    }

    private StringBuilder line(Token model, StringBuilder out) {
        return out.append(text.lineEndStyle())
                .append(SyntaxLine.at(text, model.from()).indent());
    }
}
