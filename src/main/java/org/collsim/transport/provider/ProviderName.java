package org.collsim.transport.provider;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.collsim.transport.provider.Hint.HintKind;
import org.collsim.transport.provider.Listing.Entry;

/**
 * The provider hint: layers separated by {@code ;}, of which the last ones may be exclusions.
 *
 * @param wanted layers that an entry must have
 * @param excluded layers that it must not have
 */
record ProviderName(List<String> wanted, List<String> excluded) {
    private static final String UTILITY_PREFIX = "ofi_";

    static Hint hint(String value) {
        List<String> wanted = new ArrayList<>(layers(value));
        List<String> excluded = new ArrayList<>();
        while (!wanted.isEmpty() && wanted.getLast().startsWith("^")) {
            excluded.add(wanted.removeLast().substring(1));
        }
        return new Hint(HintKind.PROVIDER, value, Set.of(), new ProviderName(wanted, excluded)::objection);
    }

    private static List<String> layers(String name) {
        return List.of(StringUtils.split(name.toLowerCase(Locale.ROOT), ';'));
    }

    private Optional<String> objection(Entry entry, Hints all) {
        List<String> layers = layers(entry.provider());
        for (String layer : excluded) {
            if (layers.contains(layer)) {
                return Optional.of("is excluded by ^" + layer);
            }
        }
        return names(layers) ? Optional.empty() : Optional.of("is not " + String.join(";", wanted));
    }

    private boolean names(List<String> layers) {
        // The hint is a stack and not a list of choices: of several core providers, libfabric reads only the last.
        if (wanted.size() > 1 && wanted.stream().noneMatch(layer -> layer.startsWith(UTILITY_PREFIX))) {
            return layers.equals(List.of(wanted.getLast()));
        }
        return layers.containsAll(wanted);
    }
}
