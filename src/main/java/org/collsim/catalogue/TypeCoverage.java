package org.collsim.catalogue;

import static org.collsim.mpi.Collective.ALLTOALLW;

import java.util.Optional;
import org.collsim.datatype.TypeShape;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** The derived datatypes and releases for which a call without a known bug was shown to work. All others are unknown. */
final class TypeCoverage {
    /** Older algorithms size their temporary buffers in other ways, and were not run. */
    private static final Versions EXAMINED = Versions.of("3.1-");

    /** On 4.0.5, some copies from a send type to a receive type crash, in any algorithm. The cause was not traced. */
    private static final Versions COPIES_CRASH = Versions.of("4.0, 4.1.0");

    private TypeCoverage() {}

    /** Why nothing is known of how this call's datatypes fare, if that is so. */
    public static Optional<String> gap(Release release, Call call) {
        if (call.collective().takesCounts()
                && call.collective().hasTwoSides()
                && call.elementsBefore(call.commSize() - 1)
                        > Integer.MAX_VALUE
                                / (call.collective() == ALLTOALLW ? Math.max(1, call.countUnitBytes()) : 1)) {
            return Optional.of(
                    "no int holds the last block's displacement, so the blocks must overlap or lie out of order");
        }
        if (call.isContiguous()) {
            return Optional.empty();
        }
        if (!release.has(EXAMINED)) {
            return untested(call, "Open MPI " + release);
        }
        if (release.has(COPIES_CRASH) && call.collective().hasTwoSides()) {
            return Optional.of("some derived datatypes crash " + call.collective() + " in this release");
        }
        for (int rank : call.distinctRanks()) {
            Arguments own = call.significant(rank);
            Collective collective = call.collective();
            boolean root = rank == call.root();
            boolean exchanges = collective.exchanges();
            boolean sendsAll = exchanges || (collective.scatters() && root);
            boolean receivesAll =
                    collective.hasBlockPerRank() && !collective.scatters() && (root || !collective.gathers());
            long received = !receivesAll
                    ? own.recvCount()
                    : exchanges ? (long) own.recvCount() * call.commSize() : call.sumOfRecvCounts(rank);
            if (!holds(own.sendShape(), (long) own.sendCount() * (sendsAll ? call.commSize() : 1))
                    || !holds(own.recvShape(), received)) {
                return Optional.of(
                        own.recvShape().equals(TypeShape.UNDESCRIBED)
                                ? "a datatype has gaps that are not described"
                                : "a datatype's elements overlap, run backwards or have over a million parts");
            }
        }
        return Optional.empty();
    }

    /** Says so if the call has derived datatypes, with which that code was not tested. */
    public static Optional<String> untested(Call call, String code) {
        return call.isContiguous() ? Optional.empty() : Optional.of(code + " was not tested with derived datatypes");
    }

    private static boolean holds(TypeShape shape, long elements) {
        return shape.capacity() >= Math.max(1, elements);
    }
}
