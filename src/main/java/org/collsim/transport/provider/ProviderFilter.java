package org.collsim.transport.provider;

import java.util.Optional;
import org.collsim.transport.provider.Listing.Entry;

/**
 * The list by which mtl/ofi sifts what {@code fi_getinfo} returned. An item matches every name that begins with it.
 *
 * @param includes whether the list names what is kept, rather than what is dropped
 * @param list names separated by commas
 */
record ProviderFilter(boolean includes, String list) implements Hint {
    @Override
    public HintKind kind() {
        return HintKind.FILTER;
    }

    @Override
    public String value() {
        return (includes ? "include " : "exclude ") + list;
    }

    @Override
    public Optional<String> objection(Entry entry, Hints all) {
        boolean listed = false;
        for (String item : list.split(",", -1)) {
            listed |= !item.isEmpty() && entry.provider().regionMatches(true, 0, item, 0, item.length());
        }
        if (listed == includes) {
            return Optional.empty();
        }
        return Optional.of(includes ? "is not in mtl_ofi_provider_include" : "is in mtl_ofi_provider_exclude");
    }
}
