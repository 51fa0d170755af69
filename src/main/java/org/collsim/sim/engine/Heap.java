package org.collsim.sim.engine;

import java.util.Locale;

/** What a run holds in memory, as measured on a 64-bit JVM, and whether that fits. */
final class Heap {
    private static final long MIB = 1 << 20;

    /** The collector needs the rest, or it runs without end before it gives up. */
    private static final long USABLE_BYTES = Runtime.getRuntime().maxMemory() / 10 * 8;

    private Heap() {}

    /** For a job's ranks, those of them that have a state and a program, and the unmatched messages and receives. */
    static long bytes(long ranks, long states, long programs, long open) {
        return 12 * ranks + 190 * states + 260 * programs + 28 * open;
    }

    /** How many runs fit side by side if all their ranks are at work. */
    static long runsThatFit(int ranks) {
        return USABLE_BYTES / bytes(ranks, ranks, ranks, 2L * ranks);
    }

    static void require(long bytes) {
        if (bytes > USABLE_BYTES) {
            throw new LimitException(tooSmall(String.format(Locale.ROOT, "at least %,d MiB", bytes / 8 * 10 / MIB)));
        }
    }

    static String tooSmall(String needed) {
        return String.format(
                Locale.ROOT,
                "it needs %s, and Java's heap has %,d MiB; allow more with -Xmx in COLLSIM_JAVA_OPTS",
                needed,
                Runtime.getRuntime().maxMemory() / MIB);
    }
}
