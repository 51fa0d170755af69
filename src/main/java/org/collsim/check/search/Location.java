package org.collsim.check.search;

import java.util.Optional;
import org.collsim.check.Finding.Place;
import org.collsim.mca.Setting;
import org.collsim.rules.RuleText;
import org.jspecify.annotations.Nullable;

/**
 * Where a fault is: an offset in a rule file, or else a setting. Cheaper than the {@link Place} made from it.
 *
 * @param file null for tuned's
 */
record Location(
        @Nullable RuleText file, int offset, @Nullable Setting setting) {
    /** In tuned's file. */
    static Location at(int offset) {
        return new Location(null, offset, null);
    }

    static Location in(RuleText file, int offset) {
        return new Location(file, offset, null);
    }

    static Location of(Setting setting) {
        return new Location(null, 0, setting);
    }

    /** Its file; none for a setting. */
    Optional<RuleText> text(Optional<RuleText> ofTuned) {
        return setting != null ? Optional.empty() : file != null ? Optional.of(file) : ofTuned;
    }

    Place place(Optional<RuleText> ofTuned) {
        return setting != null ? Place.of(setting) : Place.of(text(ofTuned).orElseThrow(), offset);
    }

    /** Whether it is a parameter that somebody set, rather than a default or a place in a file. */
    boolean isExplicitSetting() {
        return setting != null && setting.isExplicit();
    }
}
