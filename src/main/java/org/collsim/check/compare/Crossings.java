package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.rules.Partition;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.Matching;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Interval.RankBand;
import org.collsim.select.Measure;
import org.collsim.select.MessageSize;

/**
 * The limit of a comparison. Where two releases look up different sizes, each rule of a block on one side can meet
 * each rule of a block on the other, so the regions number the square of the rules.
 */
final class Crossings {
    private static final long MAX_PAIRS = 2_000_000;

    private record Rules(Interval ranks, long count) {}

    private Crossings() {}

    static void requireFew(Configuration before, Configuration after, Collective collective, Scope scope) {
        Measure first = MessageSize.forRules(before.release(), collective).measure();
        Measure second = MessageSize.forRules(after.release(), collective).measure();
        if (first == second) {
            return;
        }
        // At one number of ranks, a total and a block are the same size after all.
        boolean proportional = first != Measure.TYPE_BYTES_TIMES_RANKS && second != Measure.TYPE_BYTES_TIMES_RANKS;
        List<Rules> blocks = blocks(before, collective);
        blocks.addAll(blocks(after, collective));
        long pairs = 0;
        for (Interval ranks : scope.ranks()) {
            for (RankBand<Rules> band : RankBand.cut(ranks, blocks, Rules::ranks)) {
                if (band.things().size() == 2
                        && !(proportional && band.ranks().min() == band.ranks().max())) {
                    pairs += band.things().get(0).count * band.things().get(1).count;
                }
            }
        }
        if (pairs > MAX_PAIRS) {
            throw new InputException("the two releases look up different sizes for " + collective + ", so " + pairs
                    + " pairs of rules would have to be compared, and the limit is " + MAX_PAIRS
                    + "; name the numbers of ranks that matter with --ranks");
        }
    }

    private static List<Rules> blocks(Configuration configuration, Collective collective) {
        List<Rules> blocks = new ArrayList<>();
        RuleFile file = configuration.rules().orElse(null);
        Section section = file == null ? null : file.section(collective).orElse(null);
        if (file != null && section != null) {
            Partition ranks = Matching.blocks(file, section, true);
            for (int piece = 0; piece < ranks.pieces(); piece++) {
                if (ranks.entry(piece) != Partition.NO_ENTRY) {
                    int rules = section.blocks().get(ranks.entry(piece)).rules().size();
                    blocks.add(new Rules(Translation.span(ranks, piece), rules));
                }
            }
        }
        return blocks;
    }
}
