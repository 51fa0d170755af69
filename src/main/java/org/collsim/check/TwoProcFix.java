package org.collsim.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.mpi.Collective;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.ClassicNumbers;
import org.collsim.rules.Matching;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.outline.Edit;
import org.collsim.select.Interval;

/** Keeps two_proc to 2 ranks. Larger communicators get algorithm 0 in its place, and the other rules as before. */
final class TwoProcFix {
    private final ConsultedSection in;
    private final RuleText text;
    private final List<Edit> edits = new ArrayList<>();

    private TwoProcFix(ConsultedSection in) {
        this.in = in;
        text = in.file().text();
    }

    static List<Edit> edits(RuleFile file) {
        List<Edit> edits = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            Optional<Section> section = file.section(collective);
            if (file.format() == RuleFile.Format.CLASSIC && section.isPresent() && ascends(section.get())) {
                edits.addAll(new TwoProcFix(ConsultedSection.of(file, collective, section.get())).mendSection());
            }
        }
        return edits;
    }

    /** Which communicators an unsorted section was meant for is not clear. */
    private static boolean ascends(Section section) {
        for (int i = 1; i < section.blocks().size(); i++) {
            if (section.blocks().get(i).minRanks()
                    <= section.blocks().get(i - 1).minRanks()) {
                return false;
            }
        }
        return true;
    }

    private List<Edit> mendSection() {
        Partition served = Matching.blocks(in.file(), in.section(), true);
        for (int piece = 0; piece < served.pieces(); piece++) {
            Interval ranks = Interval.ofPiece(served, piece);
            if (served.entry(piece) == Partition.NO_ENTRY || ranks.max() < 3) {
                continue;
            }
            Block block = in.section().blocks().get(served.entry(piece));
            List<Rule> culprits = block.rules().stream().filter(this::isTwoProc).toList();
            if (!ranks.contains(2)) {
                culprits.forEach(rule -> replace(rule.offset(), 1, 0));
            } else if (!culprits.isEmpty()) {
                split(block);
            }
        }
        return edits;
    }

    /** Ends the block at 2 ranks, and follows it with a copy for the rest of its range. */
    private void split(Block block) {
        boolean shifted = in.file().release().has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
        replace(in.section().offset(), 1, in.section().blocks().size() + 1);
        replace(block.offset(), 0, shifted ? 3 : Math.min(2, block.minRanks()));
        String lineEnd = text.lineEndStyle();
        String indent = indent(block.offset());
        StringBuilder copy = new StringBuilder(lineEnd + indent);
        copy.append(shifted ? Math.max(4, block.minRanks()) : 3).append(" # the same from 3 ranks, without two_proc");
        copy.append(lineEnd).append(indent).append(block.rules().size());
        int end = 0;
        for (Rule rule : block.rules()) {
            int columns = rule.maxRequests() == Rule.NO_FIFTH_COLUMN ? 4 : 5;
            copy.append(lineEnd).append(indent(rule.offset()));
            for (int column = 0; column < columns; column++) {
                ClassicNumbers.NumberSpan span = ClassicNumbers.after(in.file(), rule.offset(), column);
                copy.append(column == 0 ? "" : " ");
                copy.append(column == 1 && isTwoProc(rule) ? "0" : text.slice(span.from(), span.to()));
                end = span.to();
            }
        }
        int endOfLine = text.lineEnd(text.line(end - 1));
        boolean endsLine = ClassicNumbers.after(in.file(), end, 0).from() >= endOfLine;
        edits.add(endsLine ? new Edit(endOfLine, endOfLine, copy.toString()) : new Edit(end, end, copy + lineEnd));
    }

    private boolean isTwoProc(Rule rule) {
        return in.names(rule) && in.algorithm(rule).isTwoProc();
    }

    private void replace(int offset, int index, int value) {
        ClassicNumbers.NumberSpan span = ClassicNumbers.after(in.file(), offset, index);
        edits.add(new Edit(span.from(), span.to(), Integer.toString(value)));
    }

    private String indent(int offset) {
        int start = text.lineStart(text.line(offset));
        int end = start;
        while (text.byteAt(end) == ' ' || text.byteAt(end) == '\t') {
            end++;
        }
        return text.slice(start, end);
    }
}
