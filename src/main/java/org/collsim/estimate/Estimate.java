package org.collsim.estimate;

/** How one algorithm's time compares with another's in a cell.
 *
 * @param logRatio the natural logarithm of the ratio, so below 0 it is faster
 * @param spread the standard deviation of that
 */
public record Estimate(double logRatio, double spread) {
    /** For two names of what sends the same messages. */
    public static final Estimate SAME = new Estimate(0, 0);

    /** Large ratios are squeezed on this scale, so that hopeless algorithms do not set the size of the noise. */
    private static final double SCALE = 0.5;

    static double squeeze(double logRatio) {
        return Math.copySign(SCALE * Math.log1p(Math.abs(logRatio) / SCALE), logRatio);
    }

    static Estimate ofSqueezed(double mean, double deviation) {
        return new Estimate(
                Math.copySign(SCALE * Math.expm1(Math.abs(mean) / SCALE), mean),
                deviation * Math.exp(Math.abs(mean) / SCALE));
    }

    /** The logarithm of the ratio if it were worse than expected by so many standard deviations. */
    public double worseBy(double deviations) {
        double mean = squeeze(logRatio);
        return ofSqueezed(mean + deviations * spread / Math.exp(Math.abs(mean) / SCALE), 0).logRatio;
    }
}
