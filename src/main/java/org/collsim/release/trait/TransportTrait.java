package org.collsim.release.trait;

import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** How releases differ in datatypes, transports and what mtl/ofi asks of libfabric. */
public enum TransportTrait implements Trait {
    /** Bounds set by {@code resized} or {@code subarray} stay explicit inside other types. */
    EXPLICIT_BOUNDS_INHERITED("4.0.6-"),
    /** The transports are those of the 1.x series, with its limits and its 72-byte header. */
    FIRST_GENERATION_BTLS("-1.4"),
    /** Shared memory is called vader, and asking for sm stops the job. */
    SM_REMOVED("3.1-4.1"),
    /** Shared memory is called sm, with vader as an alias in lists and parameter names. */
    VADER_IS_ALIAS("5.0-"),
    /** The largest ob1 header, which the eager limit includes, has room for an extended communicator id. */
    EXTENDED_MATCH_HEADER("5.0-"),
    /** With no transport at all, the job dies of a segmentation fault instead of reporting it. */
    CRASHES_WITHOUT_BTL("4.1"),
    HAS_BTL_OPENIB("-4.1"),
    HAS_BTL_SCIF("3.1"),
    HAS_BTL_UGNI("3.1-5.0"),
    HAS_BTL_UCT("4.0-"),
    HAS_BTL_OFI("4.1-"),
    HAS_PML_UCX("3.1-"),
    HAS_MTL_OFI("3.1-"),
    /** mtl/ofi considers only psm, psm2 and gni by default, where later releases exclude a list. */
    OFI_INCLUDES_BY_DEFAULT("3.1.0-3.1.2"),
    OFI_EXCLUDES_USNIC("4.0.7-4.0, 4.1.2-"),
    OFI_EXCLUDES_NET("4.1.5-"),
    OFI_ACCEPTS_CONTEXT2("4.0.7-4.0, 4.1.2-"),
    /** mtl/ofi asks for local and remote communication and for directed receives. */
    OFI_NEEDS_DIRECTED_RECV("4.1-"),
    /** mtl/ofi asks for four bytes of completion data, which carry the source rank. */
    OFI_NEEDS_CQ_DATA("4.1.1-"),
    OFI_NEEDS_MSG("5.0-");

    @SuppressWarnings("ImmutableEnumChecker") // Versions never changes its array.
    private final Versions versions;

    TransportTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
