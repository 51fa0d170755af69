package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What each candidate would cost a block at each lookup size, and the cheapest rules for that block.
 *
 * @param sizes lookup sizes, ascending
 * @param costs by size and candidate; infinite where it may not be chosen
 * @param banned by candidate: not anywhere in this block
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed, and read in the innermost loops.
record Curve(long[] sizes, double[][] costs, boolean[] banned) {

    /** A candidate from a lookup size on. */
    record Switch(long fromBytes, int candidate) {}

    /** Rules with their cost, the price of the rules included. */
    record Fit(double cost, List<Switch> steps) {}

    /** The curve of one block that serves both. */
    Curve plus(Curve other) {
        long[] joinedSizes = new long[sizes.length + other.sizes.length];
        double[][] joinedCosts = new double[joinedSizes.length][];
        int length = 0;
        for (int i = 0, j = 0; i < sizes.length || j < other.sizes.length; length++) {
            int order = i == sizes.length ? 1 : j == other.sizes.length ? -1 : Long.compare(sizes[i], other.sizes[j]);
            joinedSizes[length] = order <= 0 ? sizes[i] : other.sizes[j];
            joinedCosts[length] =
                    order == 0 ? sum(costs[i++], other.costs[j++]) : order < 0 ? costs[i++] : other.costs[j++];
        }
        boolean[] either = banned.clone();
        for (int i = 0; i < either.length; i++) {
            either[i] |= other.banned[i];
        }
        return new Curve(Arrays.copyOf(joinedSizes, length), Arrays.copyOf(joinedCosts, length), either);
    }

    static double[] sum(double[] left, double[] right) {
        double[] sum = left.clone();
        for (int i = 0; i < sum.length; i++) {
            sum[i] += right[i];
        }
        return sum;
    }

    /** Viterbi over the sizes: a candidate either carries on, or takes over from the best for the price of a rule. */
    Fit fit(double price) {
        int candidates = banned.length;
        double[] totals = new double[candidates];
        for (int c = 0; c < candidates; c++) {
            totals[c] = banned[c] ? Double.POSITIVE_INFINITY : price + costs[0][c];
        }
        int[] before = new int[sizes.length];
        boolean[] starts = new boolean[sizes.length * candidates];
        for (int s = 1; s < sizes.length; s++) {
            before[s] = cheapest(totals);
            double afresh = totals[before[s]] + price;
            double[] here = costs[s];
            for (int c = 0; c < candidates; c++) {
                if (afresh < totals[c] && !banned[c]) {
                    starts[s * candidates + c] = true;
                    totals[c] = afresh;
                }
                totals[c] += here[c];
            }
        }
        int last = cheapest(totals);
        int current = last;
        List<Switch> steps = new ArrayList<>();
        for (int s = sizes.length - 1; s > 0; s--) {
            if (starts[s * candidates + current]) {
                steps.add(new Switch(threshold(sizes[s - 1], sizes[s]), current));
                current = before[s];
            }
        }
        steps.add(new Switch(0, current));
        return new Fit(totals[last], steps.reversed());
    }

    /** The crossing lies somewhere between: take the power of two just above the middle, if the gap has one. */
    private static long threshold(long below, long above) {
        if (above / 2 <= below) {
            return above;
        }
        long middle = (long) Math.sqrt((double) below * (double) above);
        return Math.min(above, Math.max(below + 1, Long.highestOneBit(middle) * 2));
    }

    private static int cheapest(double[] totals) {
        int best = 0;
        for (int c = 1; c < totals.length; c++) {
            best = totals[c] < totals[best] ? c : best;
        }
        return best;
    }
}
