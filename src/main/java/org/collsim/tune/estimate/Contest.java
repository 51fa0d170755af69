package org.collsim.tune.estimate;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * A cell as one rule file sees it. The maps are the tuner's to narrow and fill.
 *
 * @param kept the timing of what runs if no rule is written; empty if that was not timed
 * @param options what a rule may say, with the timing of each; the default stands for a rule that hands the call on,
 *     from han to tuned or from tuned's file to its fixed decision
 * @param handicaps how much more an option loses on the slowest rank than its times show, as a logarithm
 */
public record Contest(
        RatedCell rated,
        Optional<TimedChoice> kept,
        Map<TimedChoice, TimedChoice> options,
        Map<TimedChoice, Double> handicaps) {
    public Contest(RatedCell rated, Optional<TimedChoice> kept, Map<TimedChoice, TimedChoice> options) {
        this(rated, kept, options, new HashMap<>());
    }

    public TimedCell cell() {
        return rated.cell();
    }
}
