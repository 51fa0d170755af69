package org.collsim.catalogue;

import java.util.List;

/** Counts and offsets that pass 32 bits inside an algorithm. */
final class Overflow {
    private Overflow() {}

    static List<TunedFault> all() {
        return List.of();
    }
}
