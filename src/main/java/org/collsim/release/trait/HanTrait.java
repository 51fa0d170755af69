package org.collsim.release.trait;

import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** How releases differ in coll/han. */
public enum HanTrait implements Trait {
    HAS_HAN("4.1-"),
    /** Han has a barrier, and a simple scatter. */
    HAS_BARRIER("4.1.1-"),
    /** Its priority is 35, above tuned's. */
    OUTRANKS_TUNED("5.0-"),
    /** Algorithms have names, in {@code use_*_algorithm} and after an {@code @}; so have levels and modules. */
    NAMES_ALGORITHMS("5.0-"),
    /** Gather is simple unless told otherwise. */
    GATHERS_SIMPLY("5.0-"),
    /** Its newer pair of communicators is served through its own selector, and their set-up checks errors. */
    SELECTS_AT_EACH_LEVEL("5.0-"),
    /** The communicator of a node loses han's hints, so its calls go by ordinary priority and intra_node never applies. */
    LOW_LOSES_HINTS("5.0.0-5.0.3"),
    /** It also takes alltoall(v), gatherv and scatterv, orders up by node, and pipelines large simple allgathers. */
    EXTENDED("6.0-");

    private final Versions versions;

    HanTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
