package org.collsim.check.compare;

import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleFile;

/**
 * A converted rule file, and what comparing it with its source showed.
 *
 * @param result as the target release reads it
 * @param scope the calls that were compared
 * @param keptDefaults the collectives that were given rules for the source release's default
 * @param deadRules how many rules were left out because the source release never applies them
 * @param losses every way in which the two still select differently where tuned has the call
 * @param layout the one that the result is for, if that was said
 * @param hanEffects what changes across nodes besides
 */
public record Conversion(
        RuleFile source,
        RuleFile result,
        Scope scope,
        List<Collective> keptDefaults,
        int deadRules,
        List<Loss> losses,
        Layout layout,
        List<HanEffect> hanEffects) {
    public Conversion {
        keptDefaults = List.copyOf(keptDefaults);
        losses = List.copyOf(losses);
    }

    public String text() {
        return result.text().toString();
    }

    /** Whether every call that a rule of the source decided gets the same on the target; han counts if a layout was given. */
    public boolean keepsRules() {
        return losses.stream().noneMatch(Loss::ofRules) && (!layout.isKnown() || hanEffects.isEmpty());
    }
}
