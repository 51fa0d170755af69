package org.collsim.check.compare;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Rule;
import org.collsim.select.Region;
import org.jspecify.annotations.Nullable;

/** What the converted file should say for a region. */
record WantedChoice(Region region, WantedRule entry) {
    /**
     * The right-hand side of a rule.
     *
     * @param choice null to leave the call to the target's default
     * @param rule the source's rule that asks for it; null for the source release's default
     */
    record WantedRule(@Nullable Choice choice, @Nullable Rule rule) {
        static final WantedRule NONE = new WantedRule(null, null);
    }

    /** As much of a choice as a rule of the target can say; null if it lacks the algorithm. */
    static @Nullable Choice carried(Choice given, Release source, Release target) {
        if (!given.algorithm().existsIn(target)) {
            return null;
        }
        Choice choice = SameChoice.explicit(source, given);
        // The older readers take a value of 2^31 or more as negative, and drop the file.
        boolean fanoutFits = choice.fanout() >= 0 || !target.has(SelectionTrait.CUTS_BEFORE_SIGN_CHECK);
        boolean segmentFits = choice.segmentBytes() >= 0 || !target.has(SelectionTrait.INT_RULES);
        boolean requestsFit = target.has(SelectionTrait.VERSION_HEADER) && choice.value(Knob.MAX_REQUESTS) > 0;
        return Choice.of(
                target,
                choice.algorithm(),
                fanoutFits ? choice.fanout() : 0,
                segmentFits ? choice.segmentBytes() : 0,
                requestsFit ? choice.maxRequests() : 0);
    }
}
