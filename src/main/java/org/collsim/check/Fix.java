package org.collsim.check;

import java.util.Arrays;
import java.util.List;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;

/**
 * A rule file before and after its correction.
 *
 * @param configuration with the corrected file
 * @param breakages the legal calls that work today and would not with the rules that the correction puts in force
 */
public record Fix(RuleText before, RuleText after, Configuration configuration, List<String> breakages) {
    public boolean changesAnything() {
        return !Arrays.equals(before.bytes(), after.bytes());
    }
}
