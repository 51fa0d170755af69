package org.collsim.tune.timings;

import java.util.Comparator;
import org.collsim.catalogue.Choice;
import org.collsim.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * What a benchmark ran or a rule may name: an algorithm with its arguments, or Open MPI's own decision.
 *
 * @param choice null for {@link #DEFAULT}
 */
public record TimedChoice(@Nullable Choice choice) implements Comparable<TimedChoice> {
    /** Algorithm 0: whatever Open MPI picks when it is left alone. */
    public static final TimedChoice DEFAULT = new TimedChoice(null);

    private static final Comparator<Choice> BY_ID = Comparator.comparing(Choice::algorithm)
            .thenComparingInt(Choice::fanout)
            .thenComparingInt(Choice::segmentBytes)
            .thenComparingInt(Choice::maxRequests);

    public boolean isDefault() {
        return choice == null;
    }

    public String describe(Release release) {
        return choice == null ? "default" : choice.describe(release);
    }

    /** The default comes first, then the algorithms by id and arguments. */
    @Override
    public int compareTo(TimedChoice other) {
        return choice == null || other.choice == null
                ? Boolean.compare(choice != null, other.choice != null)
                : BY_ID.compare(choice, other.choice);
    }
}
