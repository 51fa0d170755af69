package org.collsim.check.compare;

import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleFile;

/**
 * A converted rule file, and what comparing it with its source showed.
 *
 * @param result as the target release reads it
 * @param scope the calls that were compared
 * @param keptDefaults the collectives that were given rules for the source release's default
 * @param deadRules how many rules were left out because the source release never applies them
 * @param losses every way in which the two still select differently
 */
public record Conversion(
        RuleFile source,
        RuleFile result,
        Scope scope,
        List<Collective> keptDefaults,
        int deadRules,
        List<Loss> losses) {
    public Conversion {
        keptDefaults = List.copyOf(keptDefaults);
        losses = List.copyOf(losses);
    }

    public String text() {
        return result.text().toString();
    }

    /** Whether every call that a rule of the source decided gets the same on the target. */
    public boolean keepsRules() {
        return losses.stream().noneMatch(Loss::ofRules);
    }
}
