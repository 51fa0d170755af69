package org.collsim.catalogue;

import java.util.List;
import java.util.Set;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** A known fault of some of tuned's algorithms. */
public interface TunedFault extends KnownFault {
    Set<TunedAlgorithm> algorithms();

    /** Whether it strikes when one of its algorithms runs this call on one of its releases. */
    boolean hits(Release release, Choice executed, Call call);

    /** Whether it strikes, whatever the algorithm and the release. Tuned leaves a single rank to others. */
    default boolean strikes(Release release, Choice executed, Call call) {
        return algorithms().contains(executed.algorithm())
                && isIn(release)
                && call.commSize() > 1
                && hits(release, executed, call);
    }

    /** Those of all tables. */
    static List<TunedFault> all() {
        return KnownFaults.ALL;
    }
}
