package org.collsim.catalogue;

import java.util.List;

/** Wrong results, hangs and crashes that some releases have and later ones mend. */
final class MendedFault {
    private MendedFault() {}

    static List<KnownFault> all() {
        return List.of();
    }
}
