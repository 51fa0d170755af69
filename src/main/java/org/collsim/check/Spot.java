package org.collsim.check;

import java.util.Optional;
import org.collsim.mca.Setting;
import org.collsim.rules.RuleText;
import org.jspecify.annotations.Nullable;

/** Where a fault is: an offset in the rule file, or else a setting. Cheaper than the {@link Place} made from it. */
record Spot(int offset, @Nullable Setting setting) {
    static Spot at(int offset) {
        return new Spot(offset, null);
    }

    static Spot of(Setting setting) {
        return new Spot(0, setting);
    }

    Place place(Optional<RuleText> text) {
        return setting != null ? Place.of(setting) : Place.of(text.orElseThrow(), offset);
    }
}
