package org.collsim.rules.syntax;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.collsim.rules.Block;
import org.collsim.rules.ClassicNumbers;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine.Token;
import org.jspecify.annotations.Nullable;

/**
 * A part of tuned's classic file or of han's: the whole file, a section, a level, a block or a rule. What lies between
 * its tokens stays in the text, where {@link SyntaxLine} finds it.
 *
 * @param tokens a rule's columns; for the others the key, which the whole file lacks, and then the count of children
 */
public record SyntaxNode(List<Token> tokens, List<SyntaxNode> children) {
    public static SyntaxNode rule(List<Token> columns) {
        return new SyntaxNode(columns, List.of());
    }

    /** One whose children are still to be added. */
    public static SyntaxNode counting(Token... tokens) {
        return new SyntaxNode(List.of(tokens), new ArrayList<>());
    }

    /** The tree of a classic file that loads: a node for each of its sections, blocks and rules, in their order. */
    public static SyntaxNode of(RuleFile file) {
        Iterator<Token> numbers = ClassicNumbers.of(file).iterator();
        SyntaxNode root = counting(numbers.next());
        for (Section section : file.sections()) {
            SyntaxNode blocks = root.add(counting(numbers.next(), numbers.next()));
            for (Block block : section.blocks()) {
                SyntaxNode rules = blocks.add(counting(numbers.next(), numbers.next()));
                for (Rule rule : block.rules()) {
                    int columns = rule.maxRequests() == Rule.NO_FIFTH_COLUMN ? 4 : 5;
                    rules.add(rule(Stream.generate(numbers::next).limit(columns).toList()));
                }
            }
        }
        return root;
    }

    /** Appends a child while the tree is read, and returns it. */
    public SyntaxNode add(SyntaxNode child) {
        children.add(child);
        return child;
    }

    /** The collective, the level, the number of ranks or the message size. */
    public Token key() {
        return tokens.getFirst();
    }

    public Token count() {
        return tokens.getLast();
    }

    /** How many more children its count promises than it has. */
    public long owed() {
        return count().value() - children.size();
    }

    public SyntaxNode lastChild() {
        return children.getLast();
    }

    /** The offset after its last token. */
    public int end() {
        return children.isEmpty() ? count().to() : lastChild().end();
    }

    /** The key of its first child; null if it has no children. */
    public @Nullable Token firstChildKey() {
        return children.isEmpty() ? null : children.getFirst().key();
    }
}
