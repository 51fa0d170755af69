package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import org.collsim.tune.Basis;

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

    /** The median distance between two normal values, in standard deviations. */
    private static final double MEDIAN_MOVE = 0.954;

    private static final int ENOUGH_MOVES = 5;

    /**
     * One size.
     *
     * @param cells how many cells it stands for
     * @param picked the candidate that the default runs here, or 0
     * @param loss by candidate
     * @param handicap by candidate: what it must gain before it counts as better than the default
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed, and read in the innermost loops.
    record Size(long bytes, long lookupBytes, double cells, int picked, double[] loss, double[] handicap) {}

    /** Averages each measured rank count with the same sizes of the two beside it, which damps noise. */
    static List<Losses> smoothed(List<Losses> rows, double weight) {
        if (weight == 0) {
            return rows;
        }
        List<Losses> measured = measured(rows);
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
        return median(bends);
    }

    /**
     * The standard deviation that a launch's luck gives the losses of one rank count, from how far a candidate's mean loss
     * moves along each list: of repetitions, or of rank counts, whose real differences make it err on the high side.
     */
    static double launchNoise(List<List<Losses>> launches) {
        DoubleStream.Builder moves = DoubleStream.builder();
        for (List<Losses> rows : launches) {
            List<Losses> measured = measured(rows);
            for (int r = 1; r < measured.size(); r++) {
                for (int c = 1; c < measured.get(r).sizes.get(0).loss.length; c++) {
                    double move = Math.abs(
                            measured.get(r).meanLoss(c) - measured.get(r - 1).meanLoss(c));
                    if (Double.isFinite(move)) {
                        moves.add(move);
                    }
                }
            }
        }
        return median(moves) / MEDIAN_MOVE;
    }

    /** The same from how far repeated launches moved, if there are enough of them. */
    static OptionalDouble launchNoise(DoubleStream moves) {
        double[] sorted = moves.map(Math::abs).sorted().toArray();
        return sorted.length < ENOUGH_MOVES
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.sqrt(2) * sorted[sorted.length / 2] / MEDIAN_MOVE);
    }

    static List<Losses> measured(List<Losses> rows) {
        return rows.stream().filter(row -> row.basis == Basis.MEASURED).toList();
    }

    private double meanLoss(int candidate) {
        return sizes.stream()
                .filter(size -> size.picked != candidate && size.loss[candidate] != UNTIMED)
                .mapToDouble(size -> size.loss[candidate])
                .average()
                .orElse(Double.NaN);
    }

    private static double median(DoubleStream.Builder values) {
        double[] sorted = values.build().sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
    }

    /** The same, with a further handicap for all but the default. */
    Losses handicapped(double more) {
        return adjusted((size, candidate) -> more);
    }

    /** The same, with a head start for a rule that names what the default runs. */
    Losses favouringPicks(double headStart) {
        return adjusted((size, candidate) -> candidate == size.picked ? -headStart : 0);
    }

    private Losses adjusted(ToDoubleBiFunction<Size, Integer> more) {
        List<Size> harder = new ArrayList<>();
        for (Size size : sizes) {
            double[] handicap = new double[size.handicap.length];
            Arrays.setAll(handicap, c -> c == 0 ? 0 : size.handicap[c] + more.applyAsDouble(size, c));
            harder.add(new Size(size.bytes, size.lookupBytes, size.cells, size.picked, size.loss, handicap));
        }
        return new Losses(ranks, basis, smallestBytes, largestBytes, harder);
    }

    static double[] defaultOnly(int candidates) {
        double[] loss = new double[candidates];
        Arrays.fill(loss, 1, candidates, UNTIMED);
        return loss;
    }

    private Losses pulledBy(List<Losses> around, double weight) {
        List<Losses> neighbours = new ArrayList<>();
        for (Losses other : around) {
            if (other.ranks != ranks && Reach.areClose(other.ranks, ranks)) {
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
            pulled.add(new Size(own.bytes, own.lookupBytes, own.cells, own.picked, loss, own.handicap));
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
