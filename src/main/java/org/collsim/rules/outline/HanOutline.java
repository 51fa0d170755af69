package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.SyntaxLine.Token;

/**
 * Han's file as its author meant it, as {@link Outline} is tuned's.
 *
 * @param mistakes in file order
 * @param cause if the file does not load, the mistake to blame
 */
public record HanOutline(List<Mistake> mistakes, Optional<Mistake> cause) {
    public static HanOutline of(HanFile file) {
        List<Mistake> mistakes = new ArrayList<>(find(file));
        Optional<Mistake> cause = Outline.blame(file.rejection(), mistakes);
        return new HanOutline(List.copyOf(mistakes), cause);
    }

    private static List<Mistake> find(HanFile file) {
        LineReader reader = new LineReader(file.text(), file.release(), true);
        List<Mistake> mistakes = reader.mistakes;
        List<List<Token>> lines = reader.read();
        List<Token> tokens = lines.stream()
                .flatMap(List::stream)
                .dropWhile(token -> !token.isNumber())
                .toList();
        Optional<Mistake> foreign = ForeignFormat.identify(file, lines);
        if (foreign.isPresent()) {
            return List.of(foreign.get());
        }
        for (Token header : reader.headers) {
            reader.note(
                    Kind.VERSION_HEADER,
                    header,
                    "han knows no version header, and takes its number for a count",
                    "remove the header",
                    Outline.removal(file.text(), header));
        }
        if (tokens.isEmpty()) {
            return mistakes;
        }
        HanTree tree = new HanTree(file, tokens);
        HanProofreader proofreader = new HanProofreader(file, tree);
        List<Mistake> ofTree = proofreader.read();
        List<Token> leftOver = tree.leftOver();
        // The line reader judged sizes by C's notation, but han reads them as plain decimals.
        mistakes.removeIf(mistake -> proofreader.sizes.get(mistake.offset()));
        mistakes.addAll(ofTree);
        if (file.loads() && ruleStarts(file).equals(proofreader.sizes)) {
            // Han has found the very rules that a person sees, so however odd the lines look, nothing has moved.
            mistakes.removeIf(mistake -> mistake.kind().derails());
        } else if (!leftOver.isEmpty() && leftOver.getFirst().from() < file.end()) {
            Token lost = leftOver.getFirst();
            reader.note(
                    Kind.SHIFT,
                    lost,
                    "'" + reader.written(lost) + "' has no count or component after it",
                    "a collective, a level and a block are each followed by a count, and a size by a component");
        }
        if (file.loads() && mistakes.stream().noneMatch(Mistake::losesRules)) {
            int end = Math.max(file.end(), leftOver.isEmpty() ? 0 : tree.root.end());
            tokens.stream()
                    .filter(token -> token.from() >= end && (token.isNumber() || !leftOver.isEmpty()))
                    .findFirst()
                    .map(Proofreader::unread)
                    .ifPresent(mistakes::add);
        }
        return mistakes;
    }

    private static BitSet ruleStarts(HanFile file) {
        BitSet starts = new BitSet();
        file.sections().forEach(section -> section.entries().forEach(entry -> starts.set(entry.offset())));
        return starts;
    }
}
