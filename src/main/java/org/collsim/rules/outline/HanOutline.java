package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.syntax.SyntaxNode;

/**
 * Han's file as its author meant it, as {@link Outline} is tuned's.
 *
 * @param mistakes in file order
 * @param cause if the file does not load, the mistake to blame
 * @param tree what an editor needs; empty if the file is of another kind, or holds no number
 */
public record HanOutline(List<Mistake> mistakes, Optional<Mistake> cause, Optional<SyntaxNode> tree) {

    public static HanOutline of(HanFile file) {
        LineReader reader = new LineReader(file.text(), file.release(), true);
List<Mistake> mistakes = reader.mistakes;
        List<List<Token>> lines = reader.read();
        List<Token> tokens = lines.stream()
                .flatMap(List::stream)
                .dropWhile(token -> !token.isNumber())
                .toList();
        Optional<Mistake> foreign = ForeignFormat.identify(file, lines);
        if (foreign.isPresent()) {
            return finish(file, new ArrayList<>(List.of(foreign.get())), Optional.empty());
        }
        for (Token header : reader.headers) { reader.note(Kind.VERSION_HEADER, header,
                    "han knows no version header, and takes its number for a count",
                    "remove the header",
                    Outline.removal(file.text(), header));
        }
        if (tokens.isEmpty()) {
            return finish(file, mistakes, Optional.empty());
        }
        HanTree tree = new HanTree(file, tokens);
        HanProofreader proofreader = new HanProofreader(file, tree);
        List<Mistake> ofTree = proofreader.read();
        // Sizes are not in C's notation, which the line reader has held them to.
        mistakes.removeIf(mistake -> proofreader.sizes.get(mistake.offset()));
        mistakes.addAll(ofTree);
        if (file.loads() && ruleStarts(file).equals(proofreader.sizes)) {
            // Han has found the very rules that a person sees, so however odd the lines look, nothing has moved.
            mistakes.removeIf(mistake -> mistake.kind().derails());
        } else if (!tree.leftOver().isEmpty() && tree.leftOver().getFirst().from() < file.end()) {
            Token lost = tree.leftOver().getFirst();
            reader.note(Kind.SHIFT, lost, "'" + reader.written(lost) + "' has no count or component after it",
                    "a collective, a level and a block are each followed by a count, and a size by a component");
        }
        if (file.loads()
                && mistakes.stream().noneMatch(Mistake::losesRules)) {
            int end = Math.max(file.end(), tree.leftOver().isEmpty() ? 0 : tree.root.end());
            tokens.stream()
                    .filter(token -> token.from() >= end
                            && (token.isNumber() || !tree.leftOver().isEmpty()))
                    .findFirst()
                    .map(Proofreader::unread)
                    .ifPresent(mistakes::add);
        }
        return finish(file, mistakes, Optional.of(tree.root));
    }

    private static BitSet ruleStarts(HanFile file) {
        BitSet starts = new BitSet();
        file.sections().forEach(section -> section.entries().forEach(entry -> starts.set(entry.offset())));
        return starts;
    }

    private static HanOutline finish(HanFile file, List<Mistake> mistakes, Optional<SyntaxNode> tree) {
        Optional<Mistake> cause = Outline.blame(file.rejection(), mistakes);
        return new HanOutline(List.copyOf(mistakes), cause, tree);
    }
}
