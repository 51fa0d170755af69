package org.collsim.select;

import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.jspecify.annotations.Nullable;

/** The calls that no component for several ranks sees. */
final class Shortcuts {
    private static final Selection NOTHING_TO_MOVE =
            new Selection.Bypassed("there is nothing to move, so MPI returns at once");
    private static final Selection ALONE = new Selection.Bypassed("there is one rank, so MPI returns at once");
    private static final Selection SELF =
            new Selection.Elsewhere("self", "tuned declines a communicator of one rank", false);

    private Shortcuts() {}

    /** Null if the call goes on to the components. */
    static @Nullable Selection of(Release release, Call call, int rank) {
        if (isEmpty(release, call, rank)) {
            return NOTHING_TO_MOVE;
        }
        if (call.commSize() > 1) {
            return null;
        }
        return call.collective() == Collective.BARRIER || call.collective() == Collective.BCAST ? ALONE : SELF;
    }

    private static boolean isEmpty(Release release, Call call, int rank) {
        Arguments own = call.arguments(rank);
        return switch (call.collective()) {
            case ALLTOALLV, BARRIER -> false;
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
