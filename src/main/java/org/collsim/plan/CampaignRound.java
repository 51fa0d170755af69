package org.collsim.plan;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.collsim.io.Words;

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
                + hours(launches.stream().mapToDouble(PlannedRun::seconds).sum()) + " hours"
                + (isLast() ? "" : "; later rounds may add " + hours(laterNodeSeconds) + " node-hours");
    }

    /** To two digits. */
    static BigDecimal hours(double seconds) {
        return new BigDecimal(
                new BigDecimal(seconds / 3600).round(new MathContext(2)).toPlainString());
    }
}
