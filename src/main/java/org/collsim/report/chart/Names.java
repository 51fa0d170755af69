package org.collsim.report.chart;

import org.collsim.release.Release;
import org.collsim.timings.TimedChoice;

/** Keeps the word "default" for one thing: the built-in choice of the release that the page is about. */
public final class Names {
    private static final String DEFAULT = "default";

    private Names() {}

    /** For text that starts with an algorithm's name. Open MPI calls allgatherv's first one "default". */
    public static String algorithm(String words) {
        return words.startsWith(DEFAULT) ? "\"default\" (gatherv + bcast)" + words.substring(DEFAULT.length()) : words;
    }

    /** The runs of algorithm 0 may be another release's. */
    static String of(TimedChoice timed, Release release) {
        return timed.isDefault() ? "the unforced run" : algorithm(timed.describe(release));
    }
}
