package org.collsim.estimate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.estimate.Covariance.Design;
import org.collsim.timings.TimedChoice;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.RealVector;
import org.hipparchus.special.Gamma;
import org.hipparchus.stat.StatUtils;

/**
 * Fits a {@link Covariance} to one collective's timings, and weighs it against the theory that they are all noise. The
 * likelihood is summed over small patches of the timings, which keeps the time low for any number of cells.
 *
 * @param differ whether the timings show that the algorithms differ at all
 */
record CovarianceFit(Covariance covariance, boolean differ) {
    /** A patch has this many neighbouring sweeps, and this many sizes spread over each. */
    private static final int PATCH_SWEEPS = 6;

    private static final int PATCH_SIZES = 11;

    /** More patches than this hardly change the fit. */
    private static final int MOST_PATCHES = 4;

    /** The degrees of freedom of a patch. They are few, so that one wild launch cannot decide the fit. */
    private static final double FREEDOM = 10;

    /** Before any timing, noise is this many times as likely as a difference: a needless rule file is the worse error. */
    private static final double ODDS_OF_NOISE = 50;

    /** A disturbance slows a launch down. So a lead over most rivals of this many times the lower quartile of all differences is no luck, however rare. */
    private static final double STANDS_OUT = 60;

    /** This share of the pairs is strong. As large a share of the launches is disturbed, and off by so many times the usual luck. */
    private static final double WILD_SHARE = 0.1;

    private static final double WILD_LUCK = 5;

    /** The search moves each term by this many standard deviations at first, and by a quarter of that at last. */
    private static final double FIRST_STEP = 1;

    /** Timings without any noise would otherwise drive the noise to 0. */
    private static final double MOST_DEVIATIONS = 4;

    static CovarianceFit of(List<Sweep> sweeps) {
        int groups = Math.min(MOST_PATCHES, (sweeps.size() + PATCH_SWEEPS - 1) / PATCH_SWEEPS);
        List<Differences> patches = IntStream.range(0, groups)
                .boxed()
                .flatMap(group -> {
                    int from = group * sweeps.size() / groups;
                    return patches(
                            sweeps.subList(from, Math.min(from + PATCH_SWEEPS, (group + 1) * sweeps.size() / groups)));
                })
                .filter(patch -> !patch.isEmpty())
                .toList();
        double[] deviations = new double[Covariance.TERMS];
        double cost = minimise(byDesign(patches.stream()), deviations, true);
        Covariance fitted = new Covariance(deviations, true);
        // A single sweep that was mostly not repeated cannot tell a difference from luck, and is taken as it is.
        if (sweeps.size() == 1
                && patches.stream()
                                .map(Differences::design)
                                .filter(Design::ofRepeats)
                                .mapToInt(design -> design.points().size())
                                .sum()
                        <= Math.max(1, positions(sweeps.getFirst()).count() / 2)) {
            return new CovarianceFit(fitted, true);
        }
        double costAsNoise = minimise(byDesign(patches.stream().flatMap(Differences::byLaunch)), deviations, false);
        double[] sizes = patches.stream()
                .flatMapToDouble(patch -> Arrays.stream(patch.values().toArray()))
                .map(Math::abs)
                .sorted()
                .toArray();
        boolean standsOut = sizes.length > 0
                && sweeps.stream().anyMatch(sweep -> sweep.lead() > STANDS_OUT * sizes[sizes.length / 4]);

        return new CovarianceFit(fitted, standsOut || cost + Math.log(ODDS_OF_NOISE) < costAsNoise);
    }

    /** Patches of one design share a factorisation. */
    private static Map<Design, List<RealVector>> byDesign(Stream<Differences> patches) {
        return patches.collect(groupingBy(Differences::design, mapping(Differences::values, Collectors.toList())));
    }

    /** Each algorithm is in one pair, so that the pairs' noise is independent. An odd one out is paired with the first. */
    private static Stream<Differences> patches(List<Sweep> group) {
        List<TimedChoice> timed = group.stream()
                .flatMap(sweep -> sweep.cells.stream())
                .flatMap(cell -> cell.times().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        // The default runs one of the others, so it is their rival only where they have none.
        List<TimedChoice> ran = timed.stream()
                .filter(each -> !each.isDefault() || timed.size() == 2)
                .toList();
        Stream<Differences> pairs = IntStream.range(0, ran.size() == 1 ? 0 : (ran.size() + 1) / 2)
                .mapToObj(pair -> {
                    Differences patch = new Differences(false);
                    group.forEach(sweep -> sweep.contrast(
                            ran.get(pair),
                            ran.get((pair + (ran.size() + 1) / 2) % ran.size()),
                            positions(sweep),
                            patch));
                    return patch;
                });
        return Stream.concat(
                pairs,
                group.stream().flatMap(sweep -> timed.stream().map(each -> sweep.repeats(each, positions(sweep)))));
    }

    private static IntStream positions(Sweep sweep) {
        int last = sweep.cells.size() - 1;
        return IntStream.range(0, PATCH_SIZES)
                .map(i -> i * last / (PATCH_SIZES - 1))
                .distinct();
    }

    /** Moves one term at a time, for as long as that helps. Returns the cost at the deviations that it leaves. */
    private static double minimise(Map<Design, List<RealVector>> patches, double[] deviations, boolean differ) {
        double least = cost(patches, deviations, differ);
        for (double step = FIRST_STEP; step >= FIRST_STEP / 4; step /= 2) {
            for (int term = 0; term < deviations.length; term++) {
                double start = deviations[term];
                for (double move : new double[] {step, -step}) {
                    for (boolean helps = deviations[term] == start; helps; ) {
                        deviations[term] += move;
                        double cost = Math.abs(deviations[term]) > MOST_DEVIATIONS
                                ? least
                                : cost(patches, deviations, differ);
                        helps = cost < least;
                        least = Math.min(least, cost);
                        deviations[term] -= helps ? 0 : move;
                    }
                }
            }
        }
        return least;
    }

    /** Minus the logarithm of the prior times the likelihood, in which each patch has Student's distribution. */
    private static double cost(Map<Design, List<RealVector>> patches, double[] deviations, boolean differ) {
        Covariance covariance = new Covariance(deviations, differ);
        double cost = StatUtils.sumSq(deviations) / 2;
        for (Map.Entry<Design, List<RealVector>> each : patches.entrySet()) {
            CholeskyDecomposition usual = covariance.of(each.getKey(), 0);
            CholeskyDecomposition wild = differ && !each.getKey().ofRepeats()
                    ? covariance.strong().of(each.getKey(), 0)
                    : covariance.of(each.getKey(), WILD_LUCK);
            for (RealVector values : each.getValue()) {
                double ifUsual = logDensity(usual, values);
                double ifWild = logDensity(wild, values);
                double most = Math.max(ifUsual, ifWild);
                cost -= most
                        + Math.log((1 - WILD_SHARE) * Math.exp(ifUsual - most) + WILD_SHARE * Math.exp(ifWild - most));
            }
        }
        return cost;
    }

    private static double logDensity(CholeskyDecomposition factors, RealVector values) {
        double freedom = FREEDOM + values.getDimension();
        return Gamma.logGamma(freedom / 2)
                - Gamma.logGamma(FREEDOM / 2)
                - (values.getDimension() * Math.log(FREEDOM)
                                + 2
                                        * IntStream.range(0, values.getDimension())
                                                .mapToDouble(i ->
                                                        Math.log(factors.getLT().getEntry(i, i)))
                                                .sum()
                                + freedom
                                        * Math.log1p(values.dotProduct(
                                                        factors.getSolver().solve(values))
                                                / FREEDOM))
                        / 2;
    }

    /** Whether a pair's differences are likelier if it is a strong one. */
    static boolean isStrong(CholeskyDecomposition usual, CholeskyDecomposition strong, RealVector values) {
        return Math.log(WILD_SHARE) + logDensity(strong, values) > logDensity(usual, values);
    }
}
