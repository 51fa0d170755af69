package org.collsim.catalogue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.han.HanFault;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** Looks up the {@link TunedFault}s of both tables. */
public final class KnownFaults {
    private static final List<TunedFault> OVERFLOWS = Overflow.all();
    private static final List<TunedFault> MENDED = MendedFault.all();

    private KnownFaults() {}

    public static List<TunedFault> all() {
        List<TunedFault> all = new ArrayList<>(MENDED);
        all.addAll(OVERFLOWS);
        return all;
    }

    public static Hazard hazardOf(KnownFault fault) {
        return fault instanceof MendedFault mended
                ? mended.hazard()
                : fault instanceof HanFault han ? han.hazard() : Hazard.COUNT_OVERFLOW;
    }

    /** The first fault that strikes when that algorithm runs the call. */
    static Optional<AlgorithmFailure> strike(Release release, Choice executed, Call call) {
        for (List<TunedFault> table : List.of(MENDED, OVERFLOWS)) {
            for (TunedFault fault : table) {
                if (fault.strikes(release, executed, call)) {
                    return Optional.of(
                            new AlgorithmFailure(hazardOf(fault), fault.outcomes(), fault.why(), Optional.of(fault)));
                }
            }
        }
        return Optional.empty();
    }
}
