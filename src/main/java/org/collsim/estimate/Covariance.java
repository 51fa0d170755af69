package org.collsim.estimate;

import java.util.List;
import java.util.stream.Stream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.CholeskyDecomposition;

/**
 * How the difference between two algorithms varies over ranks and sizes, and how much noise a launch adds. All of it is on
 * the squeezed scale of {@link Estimate}.
 */
final class Covariance {
    /** What is fitted, with a typical value and the standard deviation of its logarithm before any timing is seen. */
    private enum Term {
        /** The size of real differences. */
        SIGNAL(0.15, 1.5),
        /** The shares of them that hold on all rank counts, and at all sizes. */
        ALL_RANKS(0.3, 1),
        ALL_SIZES(0.3, 1),
        /** The doublings of the ranks, and of the size, over which the rest fades. */
        RANK_LENGTH(4, 0.7),
        SIZE_LENGTH(6, 0.7),

        /** The doublings that a change from one node to several, or of the mapping, counts for. */
        LAYOUT_JUMP(1, 1),
        /** The noise that the sizes of a launch share, and the doublings over which it fades. */
        LUCK(0.04, 1),
        LUCK_LENGTH(10, 1),
        /** The noise of a single time. */
        JITTER(0.02, 1),
        /** The factors by which real differences, and noise, grow with each doubling of the ranks. */
        SIGNAL_GROWTH(1, 0.15),
        NOISE_GROWTH(1, 0.15);

        private final double typical;
        private final double logSpread;

        Term(double typical, double logSpread) {
            this.typical = typical;
            this.logSpread = logSpread;
        }
    }

    /** The signal of a strong pair is this many standard deviations above the fitted or the typical one. */
    private static final double STRONG_DEVIATIONS = 0.5;

    static final int TERMS = Term.values().length;

    /** Where a time was taken.
     *
     * @param ranks like {@code perNode} and {@code bytes}, in doublings. These are a rank's peers, counted from the middle of the timings
     * @param placing equal for the same mapping on one node, or on several
     * @param launch equal for times that share their luck
     */
    record Point(double ranks, double perNode, double bytes, int placing, int launch) {}

    private final double[] deviations;
    private final double[] values;
    private final boolean differ;
    private final double signalSlope;
    private final double noiseSlope;

    /** @param deviations of each term from its typical value, in standard deviations
     * @param differ false for the rival theory, in which all algorithms are the same
     */
    Covariance(double[] deviations, boolean differ) {
        values = Stream.of(Term.values())
                .mapToDouble(term -> term.typical * Math.exp(term.logSpread * deviations[term.ordinal()]))
                .toArray();
        this.differ = differ;
        this.deviations = deviations.clone();
        signalSlope = Math.log(get(Term.SIGNAL_GROWTH));
        noiseSlope = Math.log(get(Term.NOISE_GROWTH));
    }

    /** For one of the few pairs of algorithms that differ far more than the rest. */
    Covariance strong() {
        double[] more = deviations.clone();
        more[Term.SIGNAL.ordinal()] = Math.max(0, more[Term.SIGNAL.ordinal()]) + STRONG_DEVIATIONS;
        return new Covariance(more, differ);
    }

    private double get(Term term) {
        return values[term.ordinal()];
    }

    /** How unlike two rows of timings are, in doublings of the ranks. */
    double distance(Point one, Point other) {
        return Math.abs(one.ranks - other.ranks)
                + Math.abs(one.perNode - other.perNode)
                + (one.placing == other.placing ? 0 : get(Term.LAYOUT_JUMP));
    }

    /** The covariance of the true difference at two points. */
    double signal(Point one, Point other) {
        return overRanks(one, other) * overSizes(one, other);
    }

    private double overRanks(Point one, Point other) {
        return !differ
                ? 0
                : 2
                        * get(Term.SIGNAL)
                        * get(Term.SIGNAL)
                        * Math.exp(signalSlope * (one.ranks + other.ranks))
                        * (get(Term.ALL_RANKS) + Math.exp(-distance(one, other) / get(Term.RANK_LENGTH)));
    }

    private double overSizes(Point one, Point other) {
        return get(Term.ALL_SIZES) + Math.exp(-Math.abs(one.bytes - other.bytes) / get(Term.SIZE_LENGTH));
    }

    /** The standard deviation of one time. */
    double noise(Point point) {
        return Math.sqrt(noise(point, point, 0));
    }

    /** The covariance of the noise of one launch at two of its sizes. */
    private double noise(Point one, Point other, double disturbance) {
        return Math.exp(2 * noiseSlope * one.ranks)
                * (get(Term.LUCK)
                                * get(Term.LUCK)
                                * (disturbance * disturbance
                                        + Math.exp(-Math.abs(one.bytes - other.bytes) / get(Term.LUCK_LENGTH)))
                        + (one.bytes == other.bytes ? get(Term.JITTER) * get(Term.JITTER) : 0));
    }

    /** The factorised covariance of measured differences, if each launch is also off at all its sizes by so many times the usual luck. */
    CholeskyDecomposition of(Design design, double disturbance) {
        List<Point> points = design.points();
        List<Double> shares = design.noiseShares();
        double[][] matrix = new double[points.size()][points.size()];
        for (int i = 0; i < matrix.length; i++) {
            Point one = points.get(i);
            double ranks = 0;
            for (int j = 0; j <= i; j++) {
                Point other = points.get(j);
                ranks = j > 0 && points.get(j - 1).launch == other.launch
                        ? ranks
                        : design.ofRepeats() ? 0 : overRanks(one, other);
                matrix[i][j] = matrix[j][i] = (ranks == 0 ? 0 : ranks * overSizes(one, other))
                        + (one.launch == other.launch
                                ? Math.min(shares.get(i), shares.get(j)) * noise(one, other, disturbance)
                                : 0);
            }
        }
        return new CholeskyDecomposition(new Array2DRowRealMatrix(matrix, false), 0, 0);
    }

    /** The points at which two series were both timed.
     *
     * @param noiseShares for each, the sum over both series of one over their number of launches
     * @param ofRepeats whether the two are launches of one algorithm, which differ by noise alone
     */
    record Design(List<Point> points, List<Double> noiseShares, boolean ofRepeats) {}
}
