package org.collsim.transport.provider;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.collsim.transport.provider.Hint.HintKind;
import org.collsim.transport.provider.Listing.Entry;

/**
 * What {@code fi_getinfo} is predicted to return, and why it leaves out the rest.
 *
 * @param hints what was asked
 * @param verdicts one for each entry of the listing, in its order
 */
public record Answer(Hints hints, List<Judgement> verdicts) {
    /** {@code -FI_ENODATA}: all that {@code fi_getinfo} says when nothing matches. */
    public static final int NO_DATA = -61;

    /** What no listing can tell. */
    public static final String LIMITS = "a listing cannot foresee a node or service address that fails to resolve,"
            + " hardware or quotas that differ where the job runs, or what a provider offers only when asked";

    /** A hint that an entry does not meet, with a reason such as {@code lacks FI_TAGGED}. */
    public record Unmet(HintKind hint, String reason) {}

    /** An entry, with every hint that it does not meet. */
    public record Judgement(Entry entry, List<Unmet> rejections) {
        public boolean matches() {
            return rejections.isEmpty();
        }
    }

    /** Entries of one provider and endpoint type that fare alike; usually there is one for each address. */
    public record ProviderGroup(String provider, String endpointType, List<Unmet> rejections, List<Entry> entries) {}

    /** The distinct {@link Entry#pair}s that match, in the listing's order. Empty means {@link #NO_DATA}. */
    public List<String> pairs() {
        return verdicts.stream()
                .filter(Judgement::matches)
                .map(verdict -> verdict.entry().pair())
                .distinct()
                .toList();
    }

    /** Whether libfabric itself returns nothing, before any filter of mtl/ofi. */
    public boolean isNoData() {
        return verdicts.stream()
                .allMatch(verdict -> verdict.rejections().stream().anyMatch(why -> why.hint() != HintKind.FILTER));
    }

    /** The matching groups, or else the rejected ones, nearest misses first. */
    public List<ProviderGroup> groups(boolean matching) {
        Map<List<Object>, ProviderGroup> groups = new LinkedHashMap<>();
        for (Judgement verdict : verdicts) {
            Entry entry = verdict.entry();
            if (verdict.matches() == matching) {
                groups.computeIfAbsent(
                                List.of(entry.pair(), verdict.rejections()),
                                key -> new ProviderGroup(
                                        entry.provider(),
                                        entry.endpointType(),
                                        verdict.rejections(),
                                        new ArrayList<>()))
                        .entries()
                        .add(entry);
            }
        }
        return groups.values().stream()
                .sorted(comparingInt(group -> group.rejections().size()))
                .toList();
    }
}
