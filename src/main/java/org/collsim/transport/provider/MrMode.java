package org.collsim.transport.provider;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.collsim.transport.provider.Listing.Entry;

/**
 * The {@code mr_mode} hint. From libfabric 1.5 it holds the demands that the caller accepts. The two older values,
 * which must stand alone, name a whole way of registering memory.
 */
record MrMode(Set<String> accepted) {
    private static final String BASIC = "FI_MR_BASIC";
    private static final String SCALABLE = "FI_MR_SCALABLE";
    private static final String LOCAL = "FI_MR_LOCAL";
    private static final String HMEM = "FI_MR_HMEM";
    private static final Set<String> MEANT_BY_BASIC = Set.of("FI_MR_VIRT_ADDR", "FI_MR_ALLOCATED", "FI_MR_PROV_KEY");
    private static final Set<String> ONLY_FOR_RMA_TARGETS =
            Set.of("FI_MR_RAW", "FI_MR_VIRT_ADDR", "FI_MR_PROV_KEY", "FI_MR_RMA_EVENT");

    Optional<String> objection(Entry entry, Hints all) {
        Set<String> demanded = new LinkedHashSet<>(entry.mrMode());
        demanded.removeAll(Set.of(BASIC, SCALABLE, "FI_MR_UNSPEC"));
        if (!all.caps().contains("FI_HMEM")) {
            demanded.remove(HMEM);
        }
        if (entry.provider().equals("shm")) {
            // shm lists this as a preference, and does without it when the hints do.
            demanded.remove("FI_MR_VIRT_ADDR");
        }
        if (accepted.contains(BASIC) || accepted.contains(SCALABLE)) {
            if (all.acceptsMode("FI_LOCAL_MR")) {
                demanded.remove(LOCAL);
            }
            return objectionToOlderMode(entry, demanded);
        }
        if (accepted.isEmpty()) {
            // libfabric takes an empty mr_mode for "unspecified", which refuses local registration only.
            demanded.retainAll(all.acceptsMode("FI_LOCAL_MR") ? Set.of() : Set.of(LOCAL));
        } else if (!isRmaTarget(all.caps())) {
            boolean registersLocally = demanded.contains(LOCAL) || demanded.contains(HMEM);
            demanded.removeAll(registersLocally ? ONLY_FOR_RMA_TARGETS : Set.copyOf(demanded));
        }
        return FlagKind.unaccepted(demanded, accepted);
    }

    private Optional<String> objectionToOlderMode(Entry entry, Set<String> demanded) {
        String wanted = accepted.contains(BASIC) ? BASIC : SCALABLE;
        String other = accepted.contains(BASIC) ? SCALABLE : BASIC;
        if (accepted.size() > 1) {
            return Optional.of("refuses " + wanted + " together with other flags");
        }
        if (entry.mrMode().contains(wanted)) {
            demanded.retainAll(Set.of(LOCAL));
        } else if (entry.mrMode().contains(other)) {
            return Optional.of("offers " + other + ", not " + wanted);
        }
        return FlagKind.unaccepted(demanded, wanted.equals(BASIC) ? MEANT_BY_BASIC : Set.of());
    }

    private static boolean isRmaTarget(Set<String> caps) {
        boolean remote = !Collections.disjoint(caps, Set.of("FI_REMOTE_READ", "FI_REMOTE_WRITE"));
        boolean local = !Collections.disjoint(caps, Set.of("FI_READ", "FI_WRITE"));
        return !Collections.disjoint(caps, Set.of("FI_RMA", "FI_ATOMIC")) && (remote || !local);
    }
}
