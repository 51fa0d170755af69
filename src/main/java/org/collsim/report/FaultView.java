package org.collsim.report;

import java.util.Optional;
import org.collsim.catalogue.KnownFault;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.jspecify.annotations.Nullable;

/** A known fault of Open MPI, for a program. */
public record FaultView(
        String name, @Nullable String fixedIn, @Nullable String upstream, String evidence) {
    /** The one that the call meets, if any. */
    public static Optional<FaultView> of(Release release, CallTree tree) {
        return tree.failure().flatMap(CallFailure::fault).map(fault -> of(release, fault));
    }

    static FaultView of(Release release, KnownFault fault) {
        String fixedIn = fault.fixedIn(release).map(Release::toString).orElse(null);
        String upstream = fault.upstream().isEmpty() ? null : fault.upstream();
        return new FaultView(fault.label(), fixedIn, upstream, fault.wasRun() ? "run" : "read");
    }
}
