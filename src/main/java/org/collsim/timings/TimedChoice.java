package org.collsim.timings;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import java.util.Objects;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.release.Release;
import org.collsim.select.Components.Component;
import org.jspecify.annotations.Nullable;

/**
 * What a benchmark ran or a rule may name: one of tuned's algorithms with its arguments, one of han's, hcoll or UCC, or Open MPI's own
 * decision.
 *
 * @param choice tuned's, on the whole communicator; null for the other kinds
 * @param han han's, with its sub-calls left to their defaults; null for the other kinds
 * @param vendor hcoll or UCC, with whatever algorithm it picks; null for the other kinds
 */
public record TimedChoice(
        @Nullable Choice choice,
        @Nullable HanChoice han,
        @Nullable Component vendor) implements Comparable<TimedChoice> {
    /** Algorithm 0: whatever Open MPI picks when it is left alone. */
    public static final TimedChoice DEFAULT = new TimedChoice(null);

    /** What a forced chain or k-nomial tree gets unless a parameter says otherwise. */
    public static final int FORCED_FANOUT = 4;

    private static final Comparator<Choice> BY_ID = comparing(Choice::algorithm)
            .thenComparingInt(Choice::fanout)
            .thenComparingInt(Choice::segmentBytes)
            .thenComparingInt(Choice::maxRequests);

    private static final Comparator<HanChoice> BY_HAN_ID = comparing(HanChoice::collective)
            .thenComparing(HanChoice::algorithm)
            .thenComparingLong(HanChoice::segmentBytes)
            .thenComparingInt(HanChoice::lowModule)
            .thenComparingInt(HanChoice::upModule);

    private static final Comparator<TimedChoice> ORDER = comparing(
                    TimedChoice::vendor, Comparator.nullsFirst(Comparator.<Component>naturalOrder()))
            .thenComparing(TimedChoice::han, Comparator.nullsFirst(BY_HAN_ID))
            .thenComparing(TimedChoice::choice, Comparator.nullsFirst(BY_ID));

    public TimedChoice {
        if (choice != null && han != null) {
            throw new IllegalArgumentException("a run is tuned's or han's, not both");
        }
    }

    public TimedChoice(@Nullable Choice choice) {
        this(choice, null, null);
    }

    public static TimedChoice of(HanChoice han) {
        return new TimedChoice(null, han, null);
    }

    public static TimedChoice of(Component vendor) {
        return new TimedChoice(null, null, vendor);
    }

    public boolean isDefault() {
        return choice == null && han == null && vendor == null;
    }

    /** As the column {@code algorithm} has it: tuned's id, 0 for the default, or a name such as {@code han_simple}. */
    public String id() {
        return han != null
                ? "han_" + han.algorithm()
                : choice == null
                        ? Objects.toString(vendor, "0")
                        : "" + choice.algorithm().id();
    }

    public String describe(Release release) {
        return han != null
                ? "han " + han.describe(release)
                : choice == null ? Objects.toString(vendor, "default") : choice.describe(release);
    }

    /** The default comes first, then tuned's algorithms by id and arguments, then han's, and last hcoll and UCC. */
    @Override
    public int compareTo(TimedChoice other) {
        return ORDER.compare(this, other);
    }
}
