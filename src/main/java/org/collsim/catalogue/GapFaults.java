package org.collsim.catalogue;

import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** Bugs that hit some datatypes with gaps. The model knows a type by its size, so it cannot tell which. */
final class GapFaults {
    private static final Versions BRUCK = Versions.of("-4.1");
    private static final Versions SCATTER = Versions.of("4.0.0-4.0.5, 4.1.0");
    private static final Versions REDUCE_SCATTER = Versions.of("4.0-");

    private GapFaults() {}

    static Optional<String> doubt(Release release, TunedAlgorithm algorithm, Call call) {
        if (call.gaps() == Call.Gaps.NONE) {
            return Optional.empty();
        }
        if (algorithm == TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK
                && call.gaps() == Call.Gaps.DIFFERENT
                && !call.common().inPlace()
                && release.has(BRUCK)) {
            return Optional.of("modified_bruck can give wrong data where the send and receive types differ in layout"
                    + " (open-mpi/ompi#10488)");
        }
        if (algorithm == TunedAlgorithm.SCATTER_BINOMIAL && release.has(SCATTER)) {
            return Optional.of("binomial can overflow a buffer where the receive type has gaps (open-mpi/ompi#8285)");
        }
        return call.collective().isReduceScatter()
                        && algorithm.id() > 1
                        && !call.commutative()
                        && release.has(REDUCE_SCATTER)
                ? Optional.of(
                        algorithm.nameIn(release)
                                + " can give wrong data for a non-commutative operation on a type with gaps (open-mpi/ompi#8010)")
                : Optional.empty();
    }
}
