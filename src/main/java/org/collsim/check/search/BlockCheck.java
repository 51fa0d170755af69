package org.collsim.check.search;

import static org.collsim.check.Code.CLASSIC_BLOCKS_SHIFTED;
import static org.collsim.check.Code.EMPTY_BLOCK_SHADOWS;
import static org.collsim.check.Code.FIRST_BLOCK_CATCHES_SMALLER;
import static org.collsim.check.Code.JSON_ONE_PER_NODE;
import static org.collsim.check.Code.UNSORTED_OR_REPEATED_ENTRY;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import org.collsim.check.Code;
import org.collsim.check.search.ConsultedSection.Served;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.select.Interval;
import org.collsim.select.RegionWords;

/** Blocks that serve other communicators than their size suggests, or none. */
record BlockCheck(CheckContext context, ConsultedSection in, List<Block> blocks) {

    /** Returns the blocks that some communicator gets. */
    static List<Served> run(CheckContext context, ConsultedSection in) {
        BlockCheck check = new BlockCheck(context, in, in.section().blocks());
        Interval[] served = ConsultedSection.servedRanks(in.file(), in.section());
        List<Served> live = new ArrayList<>();
        for (int i = 0; i < served.length; i++) {
            check.examine(i, served[i]);
            if (!served[i].isEmpty() && served[i].min() <= context.scope.maxRanks()) {
                live.add(in.serve(check.blocks.get(i), served[i]));
            }
        }
        return live;
    }

    private void examine(int index, Interval ranks) {
        Block block = blocks.get(index);
        Block before = blocks.get(Math.max(0, index - 1));
        boolean shifted = in.isClassic() && context.release.has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
        if (in.isClassic() && index > 0 && block.minRanks() <= before.minRanks()) {
            warn(
                    UNSORTED_OR_REPEATED_ENTRY,
                    block,
                    "this block for " + block.minRanks() + " ranks follows one for " + before.minRanks()
                            + ", so one of them serves other communicators than it says, or none",
                    "sort the blocks by size, each size once");
        } else if (block.distribution() == Distribution.ONE_PER_NODE) {
            context.report(
                    JSON_ONE_PER_NODE,
                    NOTE,
                    Location.at(block.offset()),
                    "this block matches han's communicators across nodes and those that a program creates, but never MPI_COMM_WORLD",
                    "if MPI_COMM_WORLD needs these rules too, use \"any\"");
        } else if (!in.isClassic() && ranks.isEmpty() && block.maxRanks() != -1) {
            warn(
                    UNSORTED_OR_REPEATED_ENTRY,
                    block,
                    "no communicator gets this block: its range is empty, or earlier blocks cover it",
                    "put narrow blocks before wide ones");
        }
        // A last block without end marks a file that was written for the shift.
        if (shifted && index == 0 && blocks.size() > 1 && blocks.getLast().minRanks() != Integer.MAX_VALUE) {
            warn(
                    CLASSIC_BLOCKS_SHIFTED,
                    block,
                    "Open MPI " + context.release + " shifts classic blocks by one: this one, for " + block.minRanks()
                            + ", serves " + (ranks.isEmpty() ? "no communicator" : RegionWords.ranks(ranks))
                            + ", and the next takes its place",
                    "collsim convert FILE --ompi 5.0 --to " + context.release.line());
        }
        boolean servesOwnSize = ranks.contains(block.minRanks()) && block.minRanks() != Integer.MAX_VALUE;
        if (in.isClassic() && index == 0 && block.minRanks() > 2 && servesOwnSize && block.namesAlgorithm()) {
            warn(
                    FIRST_BLOCK_CATCHES_SMALLER,
                    block,
                    "this block for " + block.minRanks() + " ranks also serves " + in.collective() + " on "
                            + RegionWords.ranks(new Interval(2, block.minRanks() - 1L)),
                    "put a block for 2 ranks before it, with the one rule '0 0 0 0'");
        }
        if (block.rules().isEmpty()
                && index > 0
                && before.namesAlgorithm()
                && !ranks.isEmpty()
                && ranks.min() <= context.scope.maxRanks()) {
            context.findings.addEarliest(
                    new Topic(EMPTY_BLOCK_SHADOWS, NOTE, ""),
                    block.offset(),
                    () -> new Wording(
                            "this empty block leaves " + in.collective() + " on " + RegionWords.ranks(ranks)
                                    + " to the default, and not to the block before it",
                            "if that is meant, the one rule '0 0 0 0' says so"));
        }
    }

    private void warn(Code code, Block block, String message, String remedy) {
        context.findings.addEarliest(
                new Topic(code, WARNING, "block"), block.offset(), () -> new Wording(message, remedy));
    }
}
