package org.collsim.rules.outline;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Edit;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.Editor;
import org.collsim.rules.syntax.Editor.NewNode;
import org.collsim.rules.syntax.SyntaxNode;

/** Compares a tree with its own counts and with what the reader accepts, and builds the rules that were meant. */
final class Proofreader extends MistakeFinder {

    private final boolean hasHeader;

    Proofreader(RuleFile file, boolean hasHeader) {
        super(file.text(), file.release());
        this.hasHeader = hasHeader;
    }

    List<Section> read(LineTree tree) {
        List<Section> sections = new ArrayList<>();
        List<String> names = CollectiveIds.names(release);
        SyntaxNode root = tree.root();
        miscount(root, 0, "collective", true).ifPresent(mistakes::add);
        for (SyntaxNode section : root.children()) {

            long id = section.key().value();
            boolean known = id >= 0 && id < names.size();
            if (!known) {
                note(
                        Kind.REFUSED_VALUE,
                        section.key(),
                        "there is no collective " + id,
                        "ids run from 0 to " + (names.size() - 1));
            }
            miscount(section, 0, "block", section.end() == root.end()).ifPresent(mistakes::add);
            Optional<Collective> collective =
                    known ? Collective.find(names.get((int) id)).filter(Collective::isTunable) : Optional.empty();
            List<Block> blocks = section.children().stream()
                    .map(block -> block(block, collective, block.end() == root.end()))
                    .toList();
            if (known) {
                sections.add(new Section((int) id, blocks, section.key().from()));
            }
        }
        if (!tree.leftOver().isEmpty() && root.owed() <= 0) {
            mistakes.add(unread(tree.leftOver().getFirst()));
        }
        return sections;
    }

    static Mistake unread(Token first) {
        return new Mistake(
                Kind.UNREAD,
                first.from(),
                "the counts are used up here, so the rest of the file is never read",
                "raise the count that is too low, or remove the rest");
    }

    private Block block(SyntaxNode block, Optional<Collective> collective, boolean endsFile) {
        List<Rule> rules = new ArrayList<>();
        Token first = block.firstChildKey();
        boolean lacksZero = first != null && first.value() > 0;
        // A first rule for the default can itself start at 0.
        boolean stretches = lacksZero
                && block.children().getFirst().tokens().stream()
                        .skip(1)
                        .allMatch(column -> column.isNumber() && column.value() == 0);
        miscount(block, lacksZero && !stretches ? 1 : 0, "rule", endsFile).ifPresent(mistakes::add);
        if (first != null && lacksZero) {
            List<Edit> fix = stretches
                    ? List.of(first.replaceWith(0))
                    : new Editor(text)
                            .insert(block, 0, NewNode.rule("0 0 0 0", ""))
                            .edits();
            boolean unsorted =
                    block.children().stream().anyMatch(rule -> rule.key().value() == 0);
            note(
                    Kind.FIRST_RULE_NOT_ZERO,
                    first,
                    "a block's first rule must be for size 0, not " + first.value(),
                    unsorted
                            ? "move the rule for size 0 to the top of the block"
                            : stretches
                                    ? "write 0"
                                    : "put '0 0 0 0' before it, which leaves smaller sizes to the default, and count it",
                    unsorted ? List.of() : fix);
            rules.add(new Rule(0, Rule.NO_END, 0, 0, 0, Rule.NO_FIFTH_COLUMN, first.from()));
        }
        for (SyntaxNode rule : block.children()) {
            rules.add(rule(rule.tokens(), collective));
        }
        int ranks = int32(block.key(), "communicator size");
        return new Block(
                ranks, Integer.MAX_VALUE, Distribution.ANY, rules, block.key().from());
    }

    private Rule rule(List<Token> columns, Optional<Collective> collective) {
        Token size = columns.getFirst();
        if (columns.size() < LineTree.RULE_COLUMNS) {
            note(
                    Kind.SHIFT,
                    size,
                    "this rule has 3 values, so it takes the next line's first as its own",
                    "write all four: size, algorithm, fanout and segment size");
        }
        long requests = Rule.NO_FIFTH_COLUMN;
        if (columns.size() > LineTree.RULE_COLUMNS) {
            requests = int32(columns.get(LineTree.RULE_COLUMNS), "max requests");
            fifthColumn(columns.get(LineTree.RULE_COLUMNS - 1), columns.get(LineTree.RULE_COLUMNS));
        }
        long bytes =
                release.has(SelectionTrait.INT_RULES) || size.value() < 0 ? int32(size, "message size") : size.value();
        return new Rule(
                bytes,
                Rule.NO_END,
                algorithm(columns.get(1), collective),
                int32(columns.get(2), "fanout"),
                columns.size() < LineTree.RULE_COLUMNS ? 0 : segmentBytes(columns.get(3)),
                requests,
                size.from());
    }

    private void fifthColumn(Token fourth, Token fifth) {
        if (!release.has(SelectionTrait.VERSION_HEADER)) {
            Edit removal = fifth.value() == 0
                    ? new Edit(fourth.to(), fifth.to(), "")
                    : new Edit(fifth.from(), fifth.from(), "# max requests, which need 4.1.8 or 5.0.7: ");
            note(
                    Kind.SHIFT,
                    fifth,
                    "Open MPI " + release + " knows no fifth column, and reads it as the start of what follows",
                    "remove it; coll_tuned_alltoall_algorithm_max_requests sets a limit for a forced alltoall",
                    SyntaxLine.at(text, fifth.from()).endsAt(fifth.to()) ? List.of(removal) : List.of());
        } else if (!hasHeader) {
            note(
                    Kind.SHIFT,
                    fifth,
                    "without a version header, a fifth column is read as the start of what follows",
                    "make rule-file-version-2 the very first line",
                    Edit.prepend(text, "rule-file-version-2"));
        } else if (!text.slice(fourth.to(), fifth.from()).isBlank()) {
            note(
                    Kind.SHIFT,
                    fifth,
                    "a fifth column counts only after spaces or tabs",
                    "put a space before it, and nothing else",
                    new Edit(fourth.to(), fifth.from(), " "));
        }
    }

    private int algorithm(Token value, Optional<Collective> collective) {
        if (value.isNumber()) {
            return int32(value, "algorithm");
        }
        Optional<TunedAlgorithm> named =
                collective.flatMap(known -> TunedAlgorithm.byName(release, known, value.word()));
        note(
                Kind.SHIFT,
                value,
                "a classic file takes no names, so '" + value.word() + "' is skipped and later values move up",
                "write the algorithm's id"
                        + named.map(algorithm -> ", " + algorithm.id()).orElse(""),
                named.map(algorithm -> value.replaceWith(algorithm.id())).stream()
                        .toList());
        return named.map(TunedAlgorithm::id).orElse(0);
    }

    /** @param added how many entries another fix inserts */
    static Optional<Mistake> miscount(SyntaxNode node, int added, String noun, boolean endsFile) {
        Token count = node.count();
        int actual = node.children().size();
        if (count.value() == actual) {
            return Optional.empty();
        }
        boolean tooHigh = count.value() > actual;
        Kind kind = count.value() < 0
                ? Kind.REFUSED_VALUE
                : !endsFile ? Kind.SHIFT : tooHigh ? Kind.ENDS_EARLY : Kind.UNREAD;
        // Only the whole file has a count and no key.
        boolean empty = actual == 0 && node.tokens().size() == 1;
        return Optional.of(new Mistake(
                kind,
                count.from(),
                "this count says " + Words.count(count.value(), noun) + ", but " + (actual == 0 ? "none" : actual)
                        + (actual == 1 ? " follows" : " follow")
                        + (kind == Kind.UNREAD ? ", and the rest is never read" : ""),
                empty
                        ? "the file holds nothing else; whatever wrote it stopped early"
                        : (kind == Kind.ENDS_EARLY ? "restore what was cut off; if nothing was, write " : "write ")
                                + actual,
                count.replaceWith((long) actual + added)));
    }

    private int int32(Token value, String what) {
        if (value.value() < 0) {
            note(Kind.REFUSED_VALUE, value, "the " + what + " is negative", "write 0 or more");
            return 0;
        }
        if (value.value() > Integer.MAX_VALUE) {
            noteTruncated(value, what);
        }
        return (int) value.value();
    }

    /** A segment size is unsigned, so all 32 bits count. */
    private int segmentBytes(Token value) {
        return value.value() >> Integer.SIZE == 0 ? (int) value.value() : int32(value, "segment size");
    }
}
