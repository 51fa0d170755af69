package org.collsim.timings;

/** Whose time a measurement is. */
public enum Metric {
    /** The time until the last rank is done, which is what a program waits for. */
    SLOWEST,
    /** The mean over ranks, which flatters algorithms that most ranks leave early. */
    MEAN;

    public String words() {
        return this == SLOWEST ? "the slowest rank's time" : "the mean over ranks";
    }
}
