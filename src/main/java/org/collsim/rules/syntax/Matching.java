package org.collsim.rules.syntax;

import java.util.ArrayList;
import java.util.List;
import org.collsim.mpi.Layout;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;

/** Which block of a section a communicator gets, and which rule of a block a size gets, in the file's release. */
public final class Matching {
    private Matching() {}

    /** Partitions communicator sizes among the blocks, for communicators of one distribution; {@code ANY} stands for all other ones. */
    public static Partition blocks(RuleFile file, Section section, Distribution actual) {
        List<Block> blocks = section.blocks();
        long[] mins = new long[blocks.size()];
        long[] maxes = new long[mins.length];
        boolean classic = file.format() == RuleFile.Format.CLASSIC;
        boolean shifted = classic && file.release().has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
        for (int i = 0; i < mins.length; i++) {
            Block block = blocks.get(i);
            int min =
                    !shifted ? block.minRanks() : i == 0 ? 0 : blocks.get(i - 1).minRanks();
            int max = shifted && i < mins.length - 1 ? block.minRanks() - 1 : block.maxRanks();
            boolean applies = block.distribution() == Distribution.ANY || block.distribution() == actual;
            mins[i] = applies && max >= 0 ? Math.max(0, min) : 1;
            maxes[i] = applies ? Math.max(0, max) : 0;
        }
        return classic && !shifted ? Partition.ofWalk(mins) : Partition.ofFirstMatch(mins, maxes);
    }

    /** Partitions lookup sizes among the rules. */
    public static Partition rules(RuleFile file, Block block) {
        List<Rule> rules = block.rules();
        long[] mins = rules.stream().mapToLong(Rule::minBytes).toArray();
        if (!file.release().has(SelectionTrait.JSON_RULES)) {
            return Partition.ofWalk(mins);
        }
        long[] maxes = new long[mins.length];
        for (int i = 0; i < mins.length; i++) {
            // A next rule at size 0 wraps to the largest size, so of two rules at 0 the first wins everything.
            long beforeNext = i + 1 < mins.length ? mins[i + 1] - 1 : Long.MAX_VALUE;
            maxes[i] = file.format() == RuleFile.Format.JSON ? rules.get(i).maxBytes() : beforeNext;
        }
        return Partition.ofFirstMatch(mins, maxes);
    }

    /** A block of a section, by its index, and a range of communicator sizes that get it. */
    public record ServedRanks(int index, Block block, long min, long max) {}

    /** The ranges of ranks that get a block on one node, ascending. */
    public static List<ServedRanks> served(RuleFile file, Section section) {
        Partition ranks = blocks(file, section, Distribution.SINGLE_NODE);
        List<ServedRanks> served = new ArrayList<>();
        for (int piece = 0; piece < ranks.pieces(); piece++) {
            int index = ranks.entry(piece);
            if (index != Partition.NO_ENTRY) {
                long last = ranks.last(piece);
                served.add(new ServedRanks(
                        index, section.blocks().get(index), ranks.first(piece), last < 0 ? Long.MAX_VALUE : last));
            }
        }
        return served;
    }

    /** The kind of block, besides "any", that a communicator gets in a JSON rule file. */
    public static Distribution distribution(Layout layout, int commSize) {
        return !layout.spansNodes(commSize)
                ? Distribution.SINGLE_NODE
                : layout.isCreated() && layout.nodes(commSize) == commSize
                        ? Distribution.ONE_PER_NODE
                        : Distribution.ANY;
    }
}
