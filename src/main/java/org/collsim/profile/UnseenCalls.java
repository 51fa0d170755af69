package org.collsim.profile;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;

/**
 * Calls that a program may make although its profile cannot show them. They must work, but they have no weight.
 *
 * @param reason why they matter, as a clause for a finding
 */
public record UnseenCalls(String reason, ProfiledCalls calls) {
    @SuppressWarnings("ArrayRecordComponent") // Constants that are never compared.
    private record LibraryCall(String function, Collective collective, int typeBytes, int... counts) {}

    /**
     * What Open MPI 4.1 and 5.0 call through a communicator's own table of functions, which no PMPI wrapper sees: in
     * comm.c, topo/base, osc and ompio. MPI_Comm_dup, MPI_Comm_create and MPI_Cart_create use only non-blocking calls.
     */
    private static final List<LibraryCall> OF_LIBRARY = List.of(
            new LibraryCall("MPI_Comm_split", ALLGATHER, 4, 2),
            new LibraryCall("MPI_Comm_split_type", ALLREDUCE, 4, 1, 2, 4, 6),
            new LibraryCall("MPI_Intercomm_create", BCAST, 4, 1, 8),
            new LibraryCall("MPI_Dist_graph_create", REDUCE_SCATTER_BLOCK, 4, 2),
            new LibraryCall("MPI_Win_create", BARRIER, 0, 0),
            new LibraryCall("MPI_Win_create", ALLREDUCE, 8, 4),
            new LibraryCall("MPI_Win_create", BCAST, 1, 8, 4136),
            new LibraryCall("MPI_Win_allocate", ALLGATHER, 4, 1),
            new LibraryCall("MPI_Win_fence", REDUCE_SCATTER_BLOCK, 4, 1),
            new LibraryCall("MPI_File_open", ALLREDUCE, 8, 3),
            new LibraryCall("MPI_File_write_all", ALLGATHER, 8, 3),
            new LibraryCall("MPI_File_write_ordered", GATHER, 8, 1),
            new LibraryCall("MPI_File_write_ordered", SCATTER, 8, 1));

    /** Open MPI's own calls on communicators of those sizes. */
    static Stream<UnseenCalls> ofLibrary(Interval ranks) {
        return OF_LIBRARY.stream().flatMap(own -> {
            Set<CallKind> kinds = EnumSet.copyOf(CallKind.of(own.collective, EnumSet.allOf(Assumption.class)));
            kinds.remove(CallKind.EMPTY_TYPE);
            return IntStream.of(own.counts).mapToObj(count -> {
                Call call = Call.of(own.collective, (int) ranks.max(), count, own.typeBytes);
                return new UnseenCalls(
                        own.function + " makes this call, which no profile shows",
                        new ProfiledCalls(
                                List.of(call),
                                Optional.of(ProfiledCalls.like(call, ranks)).filter(_ -> ranks.min() < ranks.max()),
                                kinds,
                                0,
                                OptionalDouble.empty()));
            });
        });
    }
}
