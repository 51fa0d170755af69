package org.collsim.catalogue;

import java.util.List;
import java.util.Locale;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/** The communicators for which han's parameters and file choose a component. The ordinal is the id. */
public enum HanLevel {
    INTRA_NODE,
    INTER_NODE,
    GLOBAL_COMMUNICATOR;

    public static HanLevel of(Communicator communicator) {
        return communicator.isLow() ? INTRA_NODE : communicator.isUp() ? INTER_NODE : GLOBAL_COMMUNICATOR;
    }

    /** The components that can be chosen, by id. */
    public static List<String> modules(Release release) {
        return List.of("self", "basic", "libnbc", "tuned", "sm", "adapt", "han", "xhc")
                .subList(0, release.has(HanTrait.EXTENDED) ? 8 : 7);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
