package org.collsim.check.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.Matching;
import org.collsim.select.Interval;
import org.collsim.select.MessageSize;

/** A section that tuned consults, with what the checks of its blocks and rules need to know. */
record ConsultedSection(
        RuleFile file, Collective collective, Section section, List<TunedAlgorithm> algorithms, MessageSize size) {

    /** A rule and the lookup sizes that it gets. */
    record RuleSpan(Rule rule, Interval bytes) {}

    /**
     * A block that some communicator gets.
     *
     * @param ranks the size that it was written for, or the nearest that it serves
     * @param spans ascending
     */
    record Served(ConsultedSection in, Block block, int ranks, List<RuleSpan> spans) {}

    static ConsultedSection of(RuleFile file, Collective collective, Section section) {
        return new ConsultedSection(
                file,
                collective,
                section,
                TunedAlgorithm.of(file.release(), collective),
                MessageSize.forRules(file.release(), collective));
    }

    /** For each block, the first range of sizes that gets it on one node or on several. */
    static Interval[] servedRanks(RuleFile file, Section section) {
        Interval[] served = new Interval[section.blocks().size()];
        Arrays.fill(served, Interval.upTo(-1));
        for (Distribution actual : file.format() == RuleFile.Format.CLASSIC
                ? new Distribution[] {Distribution.ANY}
                : Distribution.values()) {
            Partition ranks = Matching.blocks(file, section, actual);
            for (int piece = 0; piece < ranks.pieces(); piece++) {
                int entry = ranks.entry(piece);
                if (entry != Partition.NO_ENTRY && served[entry].isEmpty()) {
                    served[entry] = Interval.ofPiece(ranks, piece).intersect(Interval.ANY_RANKS);
                }
            }
        }
        return served;
    }

    Served serve(Block block, Interval ranks) {
        return new Served(
                this,
                block,
                (int) (ranks.contains(block.minRanks()) ? block.minRanks() : ranks.min()),
                spans(file, block));
    }

    static List<RuleSpan> spans(RuleFile file, Block block) {
        Partition sizes = Matching.rules(file, block);
        List<RuleSpan> spans = new ArrayList<>();
        for (int piece = 0; piece < sizes.pieces(); piece++) {
            Interval bytes = Interval.ofPiece(sizes, piece);
            if (sizes.entry(piece) != Partition.NO_ENTRY && !bytes.isEmpty()) {
                spans.add(new RuleSpan(block.rules().get(sizes.entry(piece)), bytes));
            }
        }
        return spans;
    }

    boolean isClassic() {
        return file.format() == RuleFile.Format.CLASSIC;
    }

    /** Whether the release has the rule's algorithm, and it is not 0. */
    boolean names(Rule rule) {
        return rule.algorithm() >= 1 && rule.algorithm() <= algorithms.size();
    }

    TunedAlgorithm algorithm(Rule rule) {
        return algorithms.get(rule.algorithm() - 1);
    }
}
