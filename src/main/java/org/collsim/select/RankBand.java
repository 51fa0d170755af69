package org.collsim.select;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A range of ranks inside which nothing begins or ends, with the things that cover it in their given order. */
public record RankBand<T>(Interval ranks, List<T> things) {
    /** Cuts a range of ranks wherever one of the things begins or ends. */
    public static <T> List<RankBand<T>> cut(Interval whole, List<T> things, Function<T, Interval> ranksOf) {
        long[] ends = new long[2 * things.size() + 2];
        ends[0] = whole.min();
        ends[1] = whole.max() + 1;
        int count = 2;
        for (T thing : things) {
            Interval ranks = ranksOf.apply(thing).intersect(whole);
            if (!ranks.isEmpty() && (ranks.min() != ends[count - 2] || ranks.max() + 1 != ends[count - 1])) {
                ends[count++] = ranks.min();
                ends[count++] = ranks.max() + 1;
            }
        }
        Arrays.sort(ends, 0, count);
        int cuts = 1;
        for (int i = 1; i < count; i++) {
            if (ends[i] != ends[cuts - 1]) {
                ends[cuts++] = ends[i];
            }
        }
        List<RankBand<T>> bands = new ArrayList<>();
        for (int i = 1; i < cuts; i++) {
            bands.add(new RankBand<>(new Interval(ends[i - 1], ends[i] - 1), new ArrayList<>()));
        }
        for (T thing : things) {
            Interval ranks = ranksOf.apply(thing).intersect(whole);
            if (!ranks.isEmpty()) {
                for (int i = Arrays.binarySearch(ends, 0, cuts, ranks.min()); ends[i] <= ranks.max(); i++) {
                    bands.get(i).things.add(thing);
                }
            }
        }
        return bands;
    }
}
