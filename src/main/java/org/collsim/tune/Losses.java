package org.collsim.tune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * What each candidate loses against the default on one rank count: the logarithm of the ratio of their times.
 *
 * @param smallestBytes with {@code largestBytes}, the range of sizes that the campaign covered
 * @param sizes ascending
 */
record Losses(int ranks, Basis basis, long smallestBytes, long largestBytes, List<Size> sizes) {
    static final double UNTIMED = Double.POSITIVE_INFINITY;

    /** A neighbour that differs by more than this is another regime rather than a second opinion. */
    private static final double MAX_PULL = 0.5;

    /**
     * One size.
     *
     * @param cells how many cells it stands for
     * @param picked the candidate that the default runs here, or 0
     * @param loss by candidate
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed, and read in the innermost loops.
    record Size(long bytes, long lookupBytes, int cells, int picked, double[] loss) {}

    /** Averages each measured rank count with the same sizes of the two beside it, which damps noise. */
    static List<Losses> smoothed(List<Losses> rows, double weight) {
        if (weight == 0) {
            return rows;
        }
        List<Losses> measured = new ArrayList<>(rows);
        measured.removeIf(row -> row.basis != Basis.MEASURED);
        List<Losses> result = new ArrayList<>();
        int next = 0;
        for (Losses row : rows) {
            if (row.basis == Basis.MEASURED) {
                int at = next++;
                row = row.pulledBy(measured.subList(Math.max(0, at - 1), Math.min(measured.size(), at + 2)), weight);
            }
            result.add(row);
        }
        return result;
    }

    /** The median distance of a measured loss from the mean of those at half and twice the size: about its noise. */
    static double roughness(List<Losses> rows) {
        DoubleStream.Builder bends = DoubleStream.builder();
        for (Losses row : rows) {
            for (int s = 2; s < row.sizes.size() && row.basis == Basis.MEASURED; s++) {
                Size low = row.sizes.get(s - 2);
                Size middle = row.sizes.get(s - 1);
                Size high = row.sizes.get(s);
                for (int c = 1; c < middle.loss.length && high.bytes <= 4 * low.bytes; c++) {
                    double bend = Math.abs(middle.loss[c] - (low.loss[c] + high.loss[c]) / 2);
                    if (c != middle.picked && Double.isFinite(bend)) {
                        bends.add(bend);
                    }
                }
            }
        }
        double[] sorted = bends.build().sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
    }

    /** The same, with nothing but the default to choose. */
    Losses withoutGains() {
        List<Size> plain = new ArrayList<>();
        for (Size size : sizes) {
            plain.add(new Size(size.bytes, size.lookupBytes, size.cells, size.picked, defaultOnly(size.loss.length)));
        }
        return new Losses(ranks, basis, smallestBytes, largestBytes, plain);
    }

    static double[] defaultOnly(int candidates) {
        double[] loss = new double[candidates];
        Arrays.fill(loss, 1, candidates, UNTIMED);
        return loss;
    }

    private Losses pulledBy(List<Losses> around, double weight) {
        List<Losses> neighbours = new ArrayList<>();
        for (Losses other : around) {
            if (other.ranks != ranks && Coverage.areClose(other.ranks, ranks)) {
                neighbours.add(other);
            }
        }
        int[] cursors = new int[neighbours.size()];
        List<Size> pulled = new ArrayList<>();
        for (Size own : sizes) {
            double[] loss = own.loss.clone();
            for (int n = 0; n < cursors.length; n++) {
                List<Size> others = neighbours.get(n).sizes;
                while (cursors[n] < others.size() - 1 && others.get(cursors[n]).bytes < own.bytes) {
                    cursors[n]++;
                }
                if (others.get(cursors[n]).bytes == own.bytes) {
                    pull(loss, own, others.get(cursors[n]), weight / (1 + weight * cursors.length));
                }
            }
            pulled.add(new Size(own.bytes, own.lookupBytes, own.cells, own.picked, loss));
        }
        return new Losses(ranks, basis, smallestBytes, largestBytes, pulled);
    }

    /** The neighbour's default may run another algorithm, so its times are taken against the one that runs here. */
    private static void pull(double[] loss, Size own, Size other, double share) {
        for (int i = 1; i < loss.length; i++) {
            double difference = other.loss[i] - other.loss[own.picked] - own.loss[i];
            if (Double.isFinite(difference)) {
                loss[i] += share * Math.max(-MAX_PULL, Math.min(MAX_PULL, difference));
            }
        }
    }
}
