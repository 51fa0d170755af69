package org.collsim.tune;

/** Where the times of a rank count come from, and so how clear a gain must be before a rule is written for it. */
public enum Basis {
    MEASURED("measured", 0.002),
    INTERPOLATED("interpolated", 0.01),
    EXTRAPOLATED("predicted by the calibrated model", 0.05),
    SIMULATED("predicted by simulation alone", 0.1);

    private final String words;
    private final double doubt;

    Basis(String words, double doubt) {
        this.words = words;
        this.doubt = doubt;
    }

    /** The logarithm of the least speed-up that counts as a gain. */
    public double doubt() {
        return doubt;
    }

    @Override
    public String toString() {
        return words;
    }
}
