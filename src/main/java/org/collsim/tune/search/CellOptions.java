package org.collsim.tune.search;

import java.util.HashMap;
import java.util.Map;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** What a rule may say in one cell.
 *
 * @param kept what runs there if no rule is written
 * @param options the tuner narrows these. The default stands for a rule that hands the call on, from han to tuned or from
 *     tuned's file to its fixed decision
 */
record CellOptions(Target target, TimedChoice kept, Map<TimedChoice, Outlook> options) {
    /** What an option is expected to do.
     *
     * @param runs the algorithm that it leads to
     * @param loss what the search charges against what is kept, as a logarithm
     * @param handicap how much more it loses on the slowest rank than its times show
     */
    record Outlook(TimedChoice runs, double logRatio, double loss, double handicap) {
        Outlook withHandicap(double more) {
            return new Outlook(runs, logRatio, loss, more);
        }
    }

    /** Leaves out the options of which nothing is known. */
    static CellOptions of(
            TuningEvidence evidence, Target target, TimedChoice kept, Map<TimedChoice, TimedChoice> leadsTo) {
        Map<TimedChoice, Outlook> options = new HashMap<>();
        leadsTo.forEach((option, runs) -> evidence.compare(target, runs, kept)
                .ifPresent(estimate -> options.put(
                        option, new Outlook(runs, estimate.logRatio(), evidence.loss(target, estimate), 0))));
        return new CellOptions(target, kept, options);
    }

    Collective collective() {
        return target.collective();
    }

    int ranks() {
        return cell().ranks();
    }

    Call call() {
        return target.call();
    }

    TimedCell cell() {
        return target.cell();
    }

    /** Infinite if it is no option here. */
    double cost(TimedChoice option) {
        Outlook outlook = options.get(option);
        return outlook == null ? Double.POSITIVE_INFINITY : target.weight() * (outlook.loss + outlook.handicap);
    }
}
