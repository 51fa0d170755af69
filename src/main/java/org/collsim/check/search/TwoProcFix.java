package org.collsim.check.search;

import java.util.ArrayList;
import java.util.List;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Edit;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine.Token;
import org.collsim.rules.syntax.Editor;
import org.collsim.rules.syntax.Editor.NewNode;
import org.collsim.rules.syntax.Matching;
import org.collsim.rules.syntax.Matching.ServedRanks;
import org.collsim.rules.syntax.SyntaxNode;

/**
 * Keeps two_proc to 2 ranks. Larger communicators get algorithm 0 in its place, and the other rules as before.
 *
 * @param sorted whether all rules ascend; among rules that are out of order, even a repeat may matter
 */
record TwoProcFix(ConsultedSection in, SyntaxNode blocks, Editor editor, boolean sorted) {

    /** For a file that loads. */
    static List<Edit> edits(RuleFile file) {
        if (file.format() != RuleFile.Format.CLASSIC) {
            return List.of();
        }
        Editor editor = new Editor(file.text());
        List<SyntaxNode> sections = SyntaxNode.of(file).children();
        for (Collective collective : Collective.values()) {
            file.section(collective)
                    .filter(Section::blocksAscend)
                    .ifPresent(section -> new TwoProcFix(
                                    ConsultedSection.of(file, collective, section),
                                    sections.get(file.sections().indexOf(section)),
                                    editor,
                                    section.blocks().stream().allMatch(Block::rulesAscend))
                            .fix());
        }
        return editor.edits();
    }

    private void fix() {
        for (ServedRanks served : Matching.served(in.file(), in.section())) {
            List<Rule> rules = served.block().rules();
            if (served.min() > 2) {
                withdraw(served.index(), rules);
            } else if (served.max() > 2 && rules.stream().anyMatch(this::isTwoProc)) {
                split(served.index(), served.block());
            }
        }
    }

    private void withdraw(int index, List<Rule> rules) {
        for (int i = 0; i < rules.size(); i++) {
            if (becomesRedundant(rules, i)) {
                editor.remove(blocks.children().get(index), i);
            } else if (isTwoProc(rules.get(i))) {
                columns(index, i).stream().skip(1).forEach(column -> editor.replace(column, 0));
            }
        }
    }

    /** Whether a rule only repeats the default of the one before it, once two_proc has given way to that. */
    private boolean becomesRedundant(List<Rule> rules, int index) {
        List<Rule> pair = rules.subList(Math.max(0, index - 1), index + 1);
        return index > 0
                && pair.stream().anyMatch(this::isTwoProc)
                && pair.stream().allMatch(rule -> isTwoProc(rule) || rule.algorithm() == 0)
                && sorted;
    }

    /** Ends the block at 2 ranks, and follows it with a copy for the rest of its range. */
    private void split(int index, Block block) {
        List<NewNode> copies = new ArrayList<>();
        for (int i = 0; i < block.rules().size(); i++) {
            List<String> values = new ArrayList<>();
            for (Token column : columns(index, i)) {
                values.add(
                        !values.isEmpty() && isTwoProc(block.rules().get(i))
                                ? "0"
                                : in.file().text().slice(column.from(), column.to()));
            }
            if (!becomesRedundant(block.rules(), i)) {
                copies.add(NewNode.rule(String.join(" ", values), ""));
            }
        }
        boolean shifted = in.file().release().has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
        String ranks = Integer.toString(shifted ? Math.max(4, block.minRanks()) : 3);
        editor.replace(blocks.children().get(index).key(), shifted ? 3 : Math.min(2, block.minRanks()))
                .insert(blocks, index + 1, new NewNode(ranks, "the same from 3 ranks, without two_proc", copies));
    }

    private List<Token> columns(int block, int rule) {
        return blocks.children().get(block).children().get(rule).tokens();
    }

    private boolean isTwoProc(Rule rule) {
        return in.names(rule) && in.algorithm(rule).isTwoProc();
    }
}
