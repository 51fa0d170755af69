package org.collsim.plan;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.collsim.io.text.Words;
import org.collsim.timings.TimedChoice;

/**
 * Launches that need no results of each other.
 *
 * @param number from 1
 * @param launches one for each repetition; none when the campaign is done
 * @param laterNodeSeconds the most that the rounds after this one will be allowed, as predicted now; 0 after the last
 * @param notes what a user should hear
 */
public record CampaignRound(
        Plan plan, int number, List<PlannedRun> launches, double laterNodeSeconds, List<String> notes) {
    public CampaignRound {
        launches = List.copyOf(launches);
        notes = List.copyOf(notes);
    }

    public double nodeSeconds() {
        return launches.stream().mapToDouble(PlannedRun::nodeSeconds).sum();
    }

    public boolean isLast() {
        return laterNodeSeconds == 0;
    }

    /** The cost, in a sentence. */
    public String summary() {
        if (launches.isEmpty()) {
            return "the campaign is done: give its timings to tune";
        }
        return (number == 1 && isLast() ? "the campaign" : "round " + number + " of at most " + RoundPlanner.MOST)
                + " starts mpirun " + Words.count(launches.size(), "time") + ", for an estimated "
                + hours(nodeSeconds()) + " node-hours in "
                + hours(launches.stream().mapToDouble(PlannedRun::seconds).sum()) + " hours";
    }

    /** To two digits. */
    public static BigDecimal hours(double seconds) {
        return new BigDecimal(
                new BigDecimal(seconds / 3600).round(new MathContext(2)).toPlainString());
    }

    /**
     * One start of mpirun, which times the powers of two from one size to another.
     *
     * @param minBytes as OSU counts; 0 for barrier
     * @param seconds predicted
     */
    public record PlannedRun(Task task, TimedChoice candidate, long minBytes, long maxBytes, double seconds) {
        /** What a launch is taken to cost before its first message. */
        static final double START_SECONDS = 3;

        /** How often OSU makes a call, its warm-up included. */
        static int iterations(long bytes) {
            return bytes <= 8 << 10 ? 1200 : 110;
        }

        public double nodeSeconds() {
            return task.nodes() * seconds;
        }

        boolean hasAllSizes() {
            return minBytes == task.bytes(0) && maxBytes == task.bytes(task.sizes() - 1);
        }
    }
}
