package org.collsim.tune.timings;

import org.collsim.mca.ComponentList;
import org.collsim.release.HanTrait;
import org.collsim.select.Configuration;

/** Across nodes han may outrank tuned, so tuned's algorithms are timed, simulated and compared without it. */
public final class HanSwitch {
    private static final String PRIORITY = "coll_han_priority";

    private HanSwitch() {}

    /** Whether han outranks tuned and is not switched off. */
    public static boolean isOn(Configuration configuration) {
        return configuration.release().has(HanTrait.OUTRANKS_TUNED)
                && ComponentList.parse(configuration.parameters().text("coll")).allows("han")
                && configuration.parameters().integer(PRIORITY, Integer.MAX_VALUE) > 0;
    }

    /** The same configuration, in which tuned gets the calls across nodes too. The user's coll list stays as it is. */
    public static Configuration off(Configuration configuration) {
        return isOn(configuration) ? configuration.with(PRIORITY, "-1") : configuration;
    }
}
