package org.collsim.check.compare;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.collsim.check.map.Axis;
import org.collsim.check.map.Scope;
import org.collsim.select.Interval;
import org.collsim.select.Interval.RankBand;

/**
 * Which numbers of ranks get a block of their own. A block's thresholds are fixed, so where the wanted ones move with
 * the ranks, only a block for each number is exact, and the file has to stop somewhere.
 */
final class Samples {
    /** Unless the user names the ranks, every number up to here is served exactly, and then the powers of two. */
    static final int EVERY_RANK_UP_TO = 1024;

    /** A total divided by the ranks changes ever more rarely, so this many blocks often serve all numbers of ranks. */
    private static final int MAX_QUOTIENT_CHANGES = 8192;

    /** How many rules the extra blocks of one collective may have. */
    private static final int MAX_RULES = 250_000;

    private final Scope scope;
    private final Axis axis;
    private final List<Interval> skipped = new ArrayList<>();
    private long rulesLeft = MAX_RULES;

    Samples(Scope scope, Axis axis) {
        this.scope = scope;
        this.axis = axis;
    }

    /** The ranks that were passed over in a band whose thresholds move, ascending. */
    List<Interval> skipped() {
        return skipped;
    }

    SortedSet<Integer> of(RankBand<WantedChoice> band) {
        Interval ranks = band.ranks();
        TreeSet<Integer> samples = new TreeSet<>(List.of((int) ranks.min()));
        boolean steady = band.things().stream().map(WantedChoice::region).allMatch(axis::isSteady);
        if (steady || ranks.isSingle()) {
            return samples;
        }
        long most = 1 + rulesLeft / band.things().size();
        for (Interval wanted : scope.ranks()) {
            boolean open = wanted.max() == Integer.MAX_VALUE;
            Interval each = wanted.intersect(ranks);
            long last = open ? Math.min(each.max(), Math.max(wanted.min(), EVERY_RANK_UP_TO)) : each.max();
            for (long next = each.min(); next <= last && samples.size() < most; next++) {
                samples.add((int) next);
            }
        }
        if (scope.maxRanks() == Integer.MAX_VALUE) {
            addBeyond(band, samples, most);
        }
        rulesLeft -= (samples.size() - 1L) * band.things().size();
        for (int sample : samples) {
            Integer next = samples.higher(sample);
            Interval gap = new Interval(sample + 1L, next == null ? ranks.max() : next - 1);
            if (!gap.isEmpty()) {
                skipped.add(gap);
            }
        }
        return samples;
    }

    private void addBeyond(RankBand<WantedChoice> band, SortedSet<Integer> samples, long most) {
        boolean parity = band.things().stream()
                .anyMatch(wish -> !wish.region().rankConditions().isEmpty());
        for (long power = EVERY_RANK_UP_TO; power <= band.ranks().max(); power *= 2) {
            // After a power of two come an odd number and an even one, which then stands for the rest.
            for (long next = power; next <= power + (parity ? 2 : 0); next++) {
                if (band.ranks().contains(next) && samples.size() < most) {
                    samples.add((int) next);
                }
            }
        }
        if (axis.measure() == BLOCK_BYTES) {
            samples.addAll(quotientChanges(band, Math.min(MAX_QUOTIENT_CHANGES, most - samples.size())));
        }
    }

    /** Every number of ranks at which a threshold on the total gives a new size per rank; none if too many do. */
    private static SortedSet<Integer> quotientChanges(RankBand<WantedChoice> band, long most) {
        SortedSet<Integer> changes = new TreeSet<>();
        for (WantedChoice wish : band.things()) {
            Interval totals = wish.region().interval(TOTAL_BYTES);
            for (long total : new long[] {totals.min(), totals.isEndless() ? 0 : totals.max() + 1}) {
                long ranks = Math.max(band.ranks().min(), EVERY_RANK_UP_TO);
                while (ranks < total) {
                    long perRank = (total - 1) / ranks + 1;
                    ranks = (total - 1) / (perRank - 1) + 1;
                    if (ranks > band.ranks().max()) {
                        break;
                    }
                    changes.add((int) ranks);
                    if (changes.size() > most) {
                        return new TreeSet<>();
                    }
                }
            }
        }
        return changes;
    }
}
