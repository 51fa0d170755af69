package org.collsim.timings;

/** Whose time a measurement is. */
public enum Metric {
    /** The time until the last rank is done, which is what a program waits for. */
    SLOWEST("the slowest rank's time"),
    /** The mean over ranks, which flatters algorithms that most ranks leave early. */
    MEAN("the mean over ranks");

    private final String words;

    Metric(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}
