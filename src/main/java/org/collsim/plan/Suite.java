package org.collsim.plan;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.SCAN;

import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.plan.CampaignRound.PlannedRun;

/** The benchmark that a campaign runs. */
public enum Suite {
    OSU,
    IMB,
    /** The one that ships with collsim. It times many algorithms in one launch. */
    BUILTIN;

    /** Past this much in one buffer, OSU leaves sizes out unless it is told otherwise; IMB does past twice that. */
    static final long USUAL_BUFFER_BYTES = 512 << 20;

    /** Whether OSU and IMB have a benchmark for it; neither has the scans. */
    public static boolean canTime(Collective collective) {
        return collective != SCAN && collective != EXSCAN;
    }

    /** The largest buffer of any rank. */
    static long bufferBytes(PlannedRun launch) {
        return launch.maxBytes()
                * (launch.task().collective().hasTwoSides() ? launch.task().ranks() : 1);
    }

    /** The program and its arguments. */
    String command(PlannedRun launch) {
        if (this == BUILTIN) {
            return "";
        }
        Collective collective = launch.task().collective();
        long buffer = bufferBytes(launch);
        if (this == IMB) {
            // IMB's size is one rank's block of the two reduce_scatters, where OSU's is the whole vector.
            int blocks = collective.isReduceScatter()
                    ? Integer.highestOneBit(launch.task().ranks())
                    : 1;
            String memory = 4 * buffer > USUAL_BUFFER_BYTES ? "-mem " + ((buffer >> 28) + 1) + " " : "";
            return imb(
                    memory + collective, launch.task().ranks(), launch.minBytes() / blocks, launch.maxBytes() / blocks);
        }
        String sizes = collective == BARRIER ? "" : " -m " + launch.minBytes() + ":" + launch.maxBytes();
        return "osu_" + collective + " -f" + sizes + (buffer > USUAL_BUFFER_BYTES ? " -M " + buffer : "");
    }

    String pingPong(long maxBytes) {
        return this == IMB ? imb("pingpong", 2, 1, maxBytes) : "osu_latency -m 1:" + maxBytes;
    }

    /** IMB refuses a range of one size, so that gets the next one too. */
    private static String imb(String benchmark, int ranks, long minBytes, long maxBytes) {
        int least = Sizes.log2(minBytes);
        return "IMB-MPI1 -npmin " + ranks + " -msglog " + least + ":" + Math.max(least + 1, Sizes.log2(maxBytes)) + " "
                + benchmark;
    }
}
