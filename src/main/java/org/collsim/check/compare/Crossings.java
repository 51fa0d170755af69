package org.collsim.check.compare;

import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.List;
import java.util.stream.Stream;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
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
        boolean proportional = first != TYPE_BYTES_TIMES_RANKS && second != TYPE_BYTES_TIMES_RANKS;
        List<Rules> blocks = Stream.concat(blocks(before, collective), blocks(after, collective))
                .toList();
        long pairs = 0;
        for (Interval ranks : scope.ranks()) {
            for (RankBand<Rules> band : RankBand.cut(ranks, blocks, Rules::ranks)) {
                if (band.things().size() == 2 && !(proportional && band.ranks().isSingle())) {
                    pairs += band.things().getFirst().count * band.things().get(1).count;
                }
            }
        }
        if (pairs > MAX_PAIRS) {
            throw new InputException("the two releases look up different sizes for " + collective + ", so " + pairs
                    + " pairs of rules would have to be compared, and the limit is " + MAX_PAIRS
                    + "; name the numbers of ranks that matter with --ranks");
        }
    }

    private static Stream<Rules> blocks(Configuration configuration, Collective collective) {
        return configuration.rules().stream()
                .flatMap(file ->
                        file.section(collective).stream().flatMap(section -> Matching.served(file, section).stream()))
                .map(served -> new Rules(
                        new Interval(served.min(), served.max()),
                        served.block().rules().size()));
    }
}
