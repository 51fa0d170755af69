package org.collsim.tune.plan;

import java.util.List;
import org.collsim.mpi.Collective;

/** The benchmark that a campaign runs. */
public enum Suite {
    OSU,
    IMB;

    /** Neither suite has the scans. */
    public static boolean canTime(Collective collective) {
        return collective != Collective.SCAN && collective != Collective.EXSCAN;
    }

    /** The program and its arguments. */
    List<String> command(Collective collective, int ranks, long maxBytes) {
        long minBytes = collective.isReduction() ? Float.BYTES : 1;
        if (this == IMB) {
            // IMB's size is one rank's block of the two reduce_scatters, where OSU's is the whole vector.
            boolean block = collective == Collective.REDUCE_SCATTER || collective == Collective.REDUCE_SCATTER_BLOCK;
            long most = Math.max(minBytes, block ? 2 * maxBytes / ranks : maxBytes);
            return imb(collective.toString(), ranks, minBytes, most);
        }
        return collective == Collective.BARRIER
                ? List.of("osu_barrier", "-f")
                : List.of("osu_" + collective, "-f", "-m", minBytes + ":" + maxBytes);
    }

    List<String> pingPong(long maxBytes) {
        return this == IMB ? imb("pingpong", 2, 1, maxBytes) : List.of("osu_latency", "-m", "1:" + maxBytes);
    }

    private static List<String> imb(String benchmark, int ranks, long minBytes, long maxBytes) {
        return List.of("IMB-MPI1", "-npmin", "" + ranks, "-msglog", log2(minBytes) + ":" + log2(maxBytes), benchmark);
    }

    private static int log2(long bytes) {
        return Long.numberOfTrailingZeros(Long.highestOneBit(bytes));
    }
}
