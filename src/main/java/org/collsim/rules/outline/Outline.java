package org.collsim.rules.outline;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Edit;
import org.collsim.rules.Mistake;
import org.collsim.rules.Mistake.Kind;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.ids.CollectiveIds;
import org.jspecify.annotations.Nullable;

/**
 * A rule file as its author meant it. Open MPI sees a flat stream of numbers, and after one wrong count it falls over
 * far from the cause; the lines, which it ignores, show where that is.
 *
 * @param mistakes in file order
 * @param cause if the file does not load, the mistake to blame
 * @param meant the file with its mistakes read as they were meant, at their places in the text; empty if that is unclear
 */
public record Outline(List<Mistake> mistakes, Optional<Mistake> cause, Optional<RuleFile> meant) {

    public static Outline of(RuleFile file) {
        Rejection rejection = file.rejection().orElse(null);
        if (file.format() == RuleFile.Format.JSON || (rejection != null && rejection.isUnreadable())) {
            return finish(file, List.of(), file.loads() ? file : null);
        }
        LineReader reader = new LineReader(file.text(), file.release(), false);
        List<Mistake> mistakes = reader.mistakes;
        List<List<Token>> lines = reader.read();
        Token header = reader.headers.isEmpty() ? null : reader.headers.getFirst();
        boolean fifthColumn = header != null && header.value() > 1;

        Optional<LineTree> tree =
                LineTree.byLayout(lines, CollectiveIds.names(file.release()).size());
        if (tree.filter(LineTree::isConsistent).isEmpty()) {
            Optional<LineTree> counted = LineTree.byCounts(lines, fifthColumn);
            // A wrong count can add up by chance, but then it cuts across lines that look like rules.
            boolean addsUp = counted.filter(LineTree::isConsistent)
                    .filter(each -> each.keepsRuleLines(lines))
                    .isPresent();
            tree = tree.isEmpty() || addsUp ? counted : tree;
        }
        Optional<Mistake> foreign = ForeignFormat.identify(
                file, file.loads() && tree.filter(LineTree::isConsistent).isPresent());
        if (foreign.isPresent()) {
            return finish(file, List.of(foreign.get()), null);
        }
        if (header != null) {
            noteHeader(reader, header);
        }
        // Counts that run through a file without regard to its lines prove nothing unless they use it up exactly.
        if (tree.isEmpty() || (!file.loads() && tree.get().leftOver().size() > 1)) {
            return finish(file, mistakes, null);
        }
        Proofreader proofreader = new Proofreader(file, fifthColumn);
        List<Section> sections = proofreader.read(tree.get());
        // What was cut off cannot be known, and unknown marks may be somebody's way of switching a rule off.
        boolean unclear = reader.sawStrayText
                || proofreader.mistakes.stream().anyMatch(mistake -> mistake.kind() == Kind.ENDS_EARLY)
                || (rejection != null
                        && rejection.cause() == Rejection.Cause.ENDS_EARLY
                        && lines.getLast().size() < LineTree.RULE_COLUMNS);
        proofreader.mistakes.forEach(mistake -> mistakes.add(unclear ? mistake.withoutFix() : mistake));
        return finish(
                file,
                mistakes,
                new RuleFile(file.text(), file.release(), file.format(), sections, Optional.empty(), List.of()));
    }

    private static void noteHeader(MistakeFinder finder, Token header) {
        RuleText text = finder.text;
        String proper = "rule-file-version-" + header.value();
        if (!finder.release.has(SelectionTrait.VERSION_HEADER)) {
            finder.note(
                    Kind.VERSION_HEADER,
                    header,
                    "Open MPI " + finder.release + " knows no version header, and takes its number for a count",
                    "remove the header and any fifth column, or use 4.1.8, 5.0.7 or later",
                    removal(text, header));
        } else if (header.from() != 0 || !text.slice(0, header.to()).equals(proper)) {
            finder.note(
                    Kind.VERSION_HEADER,
                    header,
                    "the version header counts only as the very first bytes, spelt " + proper,
                    "put it there, before any comment, space or byte order mark",
                    Edit.prepend(text, proper),
                    removal(text, header));
        }
    }

    /** The edit that removes the header, with its line end if nothing follows it on that line. */
    static Edit removal(RuleText text, Token header) {
        int line = text.line(header.from());
        boolean alone = header.to() == text.lineEnd(line) && line < text.lineCount();
        return new Edit(header.from(), alone ? text.lineStart(line + 1) : header.to(), "");
    }

    private static Outline finish(RuleFile file, List<Mistake> found, @Nullable RuleFile meant) {
        List<Mistake> mistakes = new ArrayList<>(found);
        Optional<Mistake> cause = blame(file.rejection(), mistakes);
        return new Outline(List.copyOf(mistakes), cause, Optional.ofNullable(meant));
    }

    /** Sorts the mistakes and picks the one that drops the file. If none does, the reader's own objection is added. */
    static Optional<Mistake> blame(Optional<Rejection> dropped, List<Mistake> mistakes) {
        mistakes.sort(comparingInt(Mistake::offset));
        Rejection rejection = dropped.orElse(null);
        if (rejection == null) {
            return Optional.empty();
        }
        Optional<Mistake> cause = mistakes.stream()
                .filter(mistake -> mistake.kind() == Kind.FOREIGN
                        || mistake.kind() == Kind.JSON_ON_OLD_RELEASE
                        || (mistake.offset() <= rejection.offset()
                                && (mistake.kind().derails() || mistake.offset() == rejection.offset())))
                .min(comparing(mistake -> mistake.kind() == Kind.ENDS_EARLY));
        if (cause.isEmpty()) {
            boolean notZero = rejection.cause() == Rejection.Cause.FIRST_RULE_NOT_ZERO;
            cause = Optional.of(new Mistake(
                    notZero ? Kind.FIRST_RULE_NOT_ZERO : Kind.REFUSED_VALUE,
                    rejection.offset(),
                    rejection.message(),
                    remedy(rejection.cause())));
            mistakes.add(cause.get());
            mistakes.sort(comparingInt(Mistake::offset));
        }
        return cause;
    }

    private static String remedy(Rejection.Cause cause) {
        return switch (cause) {
            case UNREADABLE -> "give a path that every node can read, preferably an absolute one";
            case JSON_STRUCTURE -> "docs/rule-files.md lists the keys and their types";
            case UNKNOWN_WORD -> "write a name in lower case with blanks around it, and put remarks after a #";
            default -> "compare each count up to here with what follows it";
        };
    }
}
