package org.collsim.select;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Outcome.MPI_ERR_ARG;
import static org.collsim.mpi.Outcome.MPI_ERR_TYPE;

import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.trait.NbcTrait;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.Components.Component;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.Selection.OtherComponent;
import org.jspecify.annotations.Nullable;

/** The calls that no component for several ranks sees. */
final class Shortcuts {
    private static final Selection NOTHING_TO_MOVE = new Bypassed("there is nothing to move, so MPI returns at once");
    private static final Selection ALONE = new Bypassed("there is one rank, so MPI returns at once");
    private static final Selection SELF = new OtherComponent(
                    Component.SELF, "tuned declines a communicator of one rank", false)
            .running(SelectedAlgorithm.Self.COPY);
    private static final OtherComponent LIBNBC =
            new OtherComponent(Component.LIBNBC, "self has no non-blocking collectives", false);
    private static final Selection MISPLACED_IN_PLACE =
            new Selection.Fatal(MPI_ERR_ARG, "only the root may pass MPI_IN_PLACE");
    private static final Selection NULL_TYPE =
            new Selection.Fatal(MPI_ERR_TYPE, "a datatype that matters on this rank is a null pointer");

    private Shortcuts() {}

    /** Null if the call goes on to the components. */
    public static @Nullable Selection of(Release release, Call call, int rank) {
        Arguments own = call.arguments(rank);
        if (own.inPlace() && rank != call.root() && call.collective().isRooted()) {
            return MISPLACED_IN_PLACE;
        }
        if ((own.sendTypeBytes() | own.recvTypeBytes()) < 0) {
            Arguments used = call.significant(rank);
            if ((used.sendTypeBytes() | used.recvTypeBytes()) < 0) {
                return NULL_TYPE;
            }
        }
        if ((call.blocking() || nonBlockingReturnsEarly(release, call)) && isEmpty(release, call, rank, own)) {
            return NOTHING_TO_MOVE;
        }
        if (call.commSize() > 1) {
            return null;
        }
        if (call.blocking()) {
            return call.collective() == BARRIER || call.collective() == BCAST ? ALONE : SELF;
        }
        if (call.collective() == BCAST && release.has(NbcTrait.IBCAST_RETURNS_EARLY)) {
            return ALONE;
        }
        return NbcAlgorithm.of(call.collective()).isEmpty() ? LIBNBC : LIBNBC.running(SelectedAlgorithm.Self.COPY);
    }

    /** Whether the {@code MPI_I...} form looks for an empty call as the blocking one does. */
    private static boolean nonBlockingReturnsEarly(Release release, Call call) {
        return switch (call.collective()) {
            case ALLREDUCE, REDUCE, REDUCE_SCATTER -> true;
            case BCAST, REDUCE_SCATTER_BLOCK -> release.has(NbcTrait.IBCAST_RETURNS_EARLY);
            default -> false;
        };
    }

    private static boolean isEmpty(Release release, Call call, int rank, Arguments own) {
        return switch (call.collective()) {
            case ALLTOALLV, ALLTOALLW, BARRIER, GATHERV, SCATTERV -> false;
            case ALLREDUCE, BCAST, EXSCAN, REDUCE, SCAN -> own.recvCount() == 0;
            case ALLGATHER -> own.recvCount() == 0 || (own.sendCount() == 0 && !own.inPlace());
            case ALLGATHERV, REDUCE_SCATTER -> call.sumOfRecvCounts(rank) == 0;
            case ALLTOALL ->
                release.has(SelectionTrait.ALLTOALL_SKIPS_EMPTY_TYPE)
                        ? own.recvBytes() == 0
                        : own.sendCount() == 0 && own.recvCount() == 0;
            case GATHER -> (own.inPlace() ? own.recvCount() : own.sendCount()) == 0;
            case SCATTER -> (own.inPlace() ? own.sendCount() : own.recvCount()) == 0;
            case REDUCE_SCATTER_BLOCK ->
                own.recvCount() == 0 && release.has(SelectionTrait.REDUCE_SCATTER_BLOCK_SKIPS_ZERO);
        };
    }
}
