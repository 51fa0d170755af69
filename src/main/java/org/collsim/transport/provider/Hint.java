package org.collsim.transport.provider;

import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.collsim.io.text.Words;
import org.collsim.transport.provider.Listing.Entry;

/**
 * One condition on an entry. {@link Hints} builds them.
 *
 * @param value the hint as a user would write it
 * @param flags those that the value lists, if it is a list of flags
 * @param objection why an entry does not meet this hint, given all the hints
 */
public record Hint(
        HintKind kind, String value, Set<String> flags, BiFunction<Entry, Hints, Optional<String>> objection) {
    /** The field of {@code fi_info} that a hint sets, or mtl/ofi's own filter on the result. */
    public enum HintKind {
        PROVIDER,
        EP_TYPE,
        CAPS,
        MODE,
        MR_MODE,
        MSG_ORDER,
        CQ_DATA_SIZE,
        CONTEXT,
        FILTER;

        @Override
        public String toString() {
            return Words.lowerCase(this);
        }
    }

    static Hint ofFlags(HintKind kind, Set<String> flags, BiFunction<Entry, Hints, Optional<String>> objection) {
        return new Hint(kind, FlagKind.join(flags), flags, objection);
    }

    /** A hint that is judged on the entry alone. */
    static Hint of(HintKind kind, String value, Predicate<Entry> met, Function<Entry, String> reason) {
        return new Hint(
                kind,
                value,
                Set.of(),
                (entry, all) -> Optional.of(entry).filter(met.negate()).map(reason));
    }
}
