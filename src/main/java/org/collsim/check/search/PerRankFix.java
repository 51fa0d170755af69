package org.collsim.check.search;

import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.rules.Block;
import org.collsim.rules.Edit;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.Editor;
import org.collsim.rules.syntax.SyntaxNode;
import org.collsim.select.MessageSize;

/** Turns thresholds that were meant for one rank's block into the totals that tuned looks up. */
final class PerRankFix {
    /** Marks a file, so that a second fix does not multiply again. */
    private static final String DONE =
            "# collsim: the sizes of collectives with a block for each rank are totals over all ranks";

    private PerRankFix() {}

    static RuleText apply(RuleFile file) {
        if (file.format() != RuleFile.Format.CLASSIC) {
            throw new InputException("--per-rank-sizes takes a classic rule file, not JSON");
        }
        RuleText text = file.text();
        if (!file.loads() || text.latin1().contains(DONE)) {
            return text;
        }
        Editor editor = new Editor(text);
        List<SyntaxNode> sections = SyntaxNode.of(file).children();
        for (int s = 0; s < sections.size(); s++) {
            Section section = file.sections().get(s);
            // Benchmarks give a reduction's size as the whole vector, which is the total already.
            boolean total = CollectiveIds.consulted(file.release(), section.id())
                    .filter(each -> !each.isReduction()
                            && MessageSize.forRules(file.release(), each).measure() == TOTAL_BYTES)
                    .isPresent();
            for (int b = 0; total && b < section.blocks().size(); b++) {
                Block block = section.blocks().get(b);
                long ranks = Math.max(2, block.minRanks());
                for (int r = 1; r < block.rules().size(); r++) {
                    editor.replace(
                            sections.get(s).children().get(b).children().get(r).key(),
                            Math.min(block.rules().get(r).minBytes(), Long.MAX_VALUE / ranks) * ranks);
                }
            }
        }
        List<Edit> edits = new ArrayList<>(editor.edits());
        if (!edits.isEmpty()) {
            edits.add(new Edit(
                    text.length(),
                    text.length(),
                    (text.latin1().endsWith("\n") ? "" : text.lineEndStyle()) + DONE + text.lineEndStyle()));
        }
        return Edit.apply(text, edits);
    }
}
