package org.collsim.check;

import java.util.Optional;
import org.collsim.mca.Setting;
import org.collsim.rules.RuleText;
import org.jspecify.annotations.Nullable;

/** Where a fault is: an offset in the rule file, or else a setting. Cheaper than the {@link Place} made from it. */
public record Culprit(int offset, @Nullable Setting setting) {
    public static Culprit at(int offset) {
        return new Culprit(offset, null);
    }

    public static Culprit of(Setting setting) {
        return new Culprit(0, setting);
    }

    Place place(Optional<RuleText> text) {
        return setting != null ? Place.of(setting) : Place.of(text.orElseThrow(), offset);
    }
}
