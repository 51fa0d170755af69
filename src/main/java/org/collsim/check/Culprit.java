package org.collsim.check;

import java.util.Optional;
import org.collsim.mca.Setting;
import org.collsim.rules.RuleText;
import org.jspecify.annotations.Nullable;

/**
 * Where a fault is: an offset in a rule file, or else a setting. Cheaper than the {@link Place} made from it.
 *
 * @param file null for tuned's
 */
public record Culprit(
        @Nullable RuleText file, int offset, @Nullable Setting setting) {
    /** In tuned's file. */
    public static Culprit at(int offset) {
        return new Culprit(null, offset, null);
    }

    public static Culprit in(RuleText file, int offset) {
        return new Culprit(file, offset, null);
    }

    public static Culprit of(Setting setting) {
        return new Culprit(null, 0, setting);
    }

    /** Its file; none for a setting. */
    Optional<RuleText> text(Optional<RuleText> ofTuned) {
        return setting != null ? Optional.empty() : file != null ? Optional.of(file) : ofTuned;
    }

    Place place(Optional<RuleText> ofTuned) {
        return setting != null ? Place.of(setting) : Place.of(text(ofTuned).orElseThrow(), offset);
    }
}
