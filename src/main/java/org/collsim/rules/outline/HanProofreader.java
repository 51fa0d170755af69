package org.collsim.rules.outline;

import java.util.BitSet;
import java.util.List;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.io.text.Words;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.Edit;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.Editor;
import org.collsim.rules.syntax.Editor.NewNode;
import org.collsim.rules.syntax.SyntaxNode;

/** Compares the tree of han's file with its own counts, and its words and sizes with what han's reader accepts. */
final class HanProofreader extends MistakeFinder {

    private final HanTree tree;

    /** Where the rules start. */
    final BitSet sizes = new BitSet();

    HanProofreader(HanFile file, HanTree tree) {
        super(file.text(), file.release());
        this.tree = tree;
    }

    List<Mistake> read() {
        count(tree.root, "collective");
        for (SyntaxNode section : tree.root.children()) {
            String collective = name(section.key(), "collective", CollectiveIds.names(release));
            count(section, "level");
            for (SyntaxNode level : section.children()) {
                level(level);
                for (SyntaxNode block : level.children()) {
                    block(block);
                    block.children().forEach(rule -> rule(rule.tokens(), collective));
                }
            }
        }
        return mistakes;
    }

    private void level(SyntaxNode level) {
        Token key = level.key();
        int id = HanTree.LEVELS.indexOf(HanTree.plain(key));
        if (release.has(HanTrait.NAMES_ALGORITHMS) || id < 0) {
            name(key, "level", HanTree.LEVELS);
        } else {
            note(
                    Kind.SHIFT,
                    key,
                    "Open MPI " + release + " takes a level by number only, so '" + key.word()
                            + "' is skipped and later values move up",
                    "write " + id,
                    key.replaceWith(id));
        }
        count(level, "block");
        Token first = level.firstChildKey();
        if (first == null || first.value() == 1) {
            return;
        }
        String message = "a level's first block must be for 1 rank, not " + first.value();
        if (first.value() < 0
                || level.children().stream().anyMatch(block -> block.key().value() == 1)) {
            note(Kind.FIRST_RULE_NOT_ZERO, first, message, "start the level with the block for 1 rank");
        } else if (first.value() <= 2) {
            note(
                    Kind.FIRST_RULE_NOT_ZERO,
                    first,
                    message,
                    "write 1, which serves the same calls",
                    first.replaceWith(1));
        } else {
            note(
                    Kind.FIRST_RULE_NOT_ZERO,
                    first,
                    message,
                    "put a block for 1 rank with 0 rules before it, which leaves fewer ranks to the parameters, and count it",
                    level.owed() != 0
                            ? List.of()
                            : new Editor(text)
                                    .insert(level, 0, new NewNode("1", "", List.of()))
                                    .edits());
        }
    }

    private void block(SyntaxNode block) {
        count(block, "rule");
        if (block.key().value() > Integer.MAX_VALUE) {
            noteTruncated(block.key(), "communicator size");
        }
        Token first = block.firstChildKey();
        if (first != null && first.value() >>> 1 != 0) {
            note(
                    Kind.FIRST_RULE_NOT_ZERO,
                    first,
                    "a block's first rule must be for size 0 or 1, not " + first.value(),
                    "start the block with a rule for size 0 that names who serves the smaller calls, and count it");
        }
    }

    /** Its size and component, then perhaps an algorithm with or without its {@code @}, then perhaps a list. */
    private void rule(List<Token> tokens, String collective) {
        size(tokens.getFirst());
        Token named = tokens.get(1);
        List<String> modules = HanLevel.modules(release);
        String component = name(named, "component", modules);
        if (named.isNumber() && !component.isEmpty()) {
            note(
                    Kind.REFUSED_VALUE,
                    named,
                    "a component must be named here, not numbered",
                    "write its name; in han's parameters, " + named.value() + " is " + component);
        }
        int list = 2;
        while (list < tokens.size() && !tokens.get(list).word().equals("[")) {
            list++;
        }
        if (list > 2) {
            algorithm(tokens.get(2), tokens.get(list - 1), component, collective);
        }
        if (list == tokens.size()) {
            return;
        }
        Token last = tokens.getLast();
        if (last.word().equals("]") || last.to() == tree.root.end()) {
            note(
                    Kind.IGNORED_TEXT,
                    tokens.get(list),
                    "han reads this list and never uses it",
                    "remove it; segments are set by coll_han_bcast_segsize, and likewise for reduce and allreduce");
        } else {
            note(
                    Kind.SHIFT,
                    tokens.get(list),
                    "this list is not closed, so it swallows what follows",
                    "close it with ], or remove it, since han never uses it",
                    new Edit(last.to(), last.to(), " ]"));
        }
    }

    private void size(Token size) {
        sizes.set(size.from());
        String written = written(size);
        if (!written.matches("[-+]?\\d+")) {
            boolean clear = !written.contains(".");
            note(
                    Kind.REFUSED_VALUE,
                    size,
                    "a size is plain decimal digits, so the rest of '" + written + "' is read as the component",
                    clear ? "write " + size.value() : "write a whole decimal number",
                    clear ? List.of(size.replaceWith(size.value())) : List.of());
        } else if (size.value() < 0) {
            note(
                    Kind.SUFFIX_OR_OCTAL,
                    size,
                    written + " is read as " + Long.toUnsignedString(size.value())
                            + " bytes, so this rule never applies",
                    "write the size from which the rule is to apply");
        }
    }

    /** @param first the {@code @}, or the algorithm if there is none */
    private void algorithm(Token first, Token algorithm, String component, String collective) {
        List<String> names = HanAlgorithm.enumerators(release, collective);
        String written = "'" + text.slice(first.from(), algorithm.to()) + "'";
        Kind skipped = algorithm.isNumber() ? Kind.SHIFT : Kind.IGNORED_TEXT;
        if (!release.has(HanTrait.NAMES_ALGORITHMS)) {
            note(
                    skipped,
                    first,
                    "Open MPI " + release + " knows no algorithms in han's file, so " + written + " chooses none",
                    "remove it; coll_han_use_simple_" + collective + " 1 chooses simple for all sizes");
        } else if (!component.equals("han")) {
            note(
                    skipped,
                    first,
                    "only han takes an algorithm here, so " + written + " chooses none",
                    "remove it; tuned's algorithms are chosen in tuned's own rule file");
        } else if (!first.word().equals("@")) {
            boolean known = names.size() > 1 && names.contains(HanTree.plain(first));
            note(
                    skipped,
                    first,
                    "without an @, " + written + " chooses no algorithm",
                    known ? "write @" + first.word() : "put @ before an algorithm, and # before a remark",
                    known ? List.of(new Edit(first.from(), first.from(), "@")) : List.of());
        } else if (first.equals(algorithm)) {
            note(Kind.SHIFT, first, "no algorithm follows this @", "name one, or remove the @");
        } else if (names.size() == 1 && !algorithm.word().equals(names.getFirst())) {
            note(
                    Kind.REFUSED_VALUE,
                    algorithm,
                    "han has no algorithms for " + collective + ", and looks this one up in a null pointer",
                    "remove the section, since han does not take " + collective);
        } else {
            name(algorithm, collective + " algorithm", names);
        }
    }

    /** Checks a name or an id, and returns the name that is meant, or an empty text. */
    private String name(Token token, String what, List<String> names) {
        long id = token.isNumber() ? token.value() : names.indexOf(HanTree.plain(token));
        String written = written(token);
        if (id < 0 || id >= names.size()) {
            note(
                    Kind.REFUSED_VALUE,
                    token,
                    "han has no " + what + " '" + written + "'",
                    token.isNumber() && !names.equals(HanLevel.modules(release))
                            ? "ids run from 0 to " + (names.size() - 1)
                            : "write " + Words.closest(written, names).orElse("one of " + Words.list(names, "or")));
            return "";
        }
        String name = names.get((int) id);
        int next = text.byteAt(token.to());
        if (!token.isNumber() && !written.equals(name)) {
            note(
                    Kind.REFUSED_VALUE,
                    token,
                    "han knows this " + what + " only as '" + name + "'",
                    "write " + name,
                    token.replaceWith(name));
        } else if ("@#[".indexOf(next) >= 0
                && (release.has(HanTrait.NAMES_ALGORITHMS) || !names.equals(HanTree.LEVELS))) {
            note(
                    Kind.REFUSED_VALUE,
                    token,
                    "the " + (char) next + " touches '" + written + "', and is read as part of that word",
                    "put a space before the " + (char) next,
                    new Edit(token.to(), token.to(), " "));
        }
        return name;
    }

    private void count(SyntaxNode node, String noun) {
        boolean endsFile = node.end() == tree.root.end();
        if (!endsFile || tree.leftOver().isEmpty()) {
            // What was cut off cannot be known.
            Proofreader.miscount(node, 0, noun, endsFile)
                    .map(mistake ->
                            mistake.kind() == Kind.ENDS_EARLY || tree.sawStrayText ? mistake.withoutFix() : mistake)
                    .ifPresent(mistakes::add);
        }
    }
}
