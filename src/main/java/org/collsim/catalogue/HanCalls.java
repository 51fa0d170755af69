package org.collsim.catalogue;

import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.catalogue.SubCall.Extent.LAST_SEGMENT;
import static org.collsim.catalogue.SubCall.Extent.NODE_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.RETRY;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.catalogue.SubCall.OnError.IGNORED;
import static org.collsim.catalogue.SubCall.OnError.PASSED_ON;
import static org.collsim.catalogue.SubCall.OnError.RETRIED;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.List;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/** The sub-calls of han's algorithms, each kind once, in the order in which a segment passes through them. */
final class HanCalls {
    private final Release release;
    private final HanChoice choice;
    private final Call call;
    private final Split split;
    private final int lowSize;

    HanCalls(Release release, HanChoice choice, Call call) {
        this.release = release;
        this.choice = choice;
        this.call = call.collective().isRooted() ? call : call.withRoot(0);
        split = new Split(this.call, choice.low(release), choice.up(release), release.has(HanTrait.EXTENDED));
        lowSize = call.ranksOnFirstNode();
    }

    List<SubCall> calls() {
        switch (call.collective()) {
            case BARRIER -> {
                split.low(BARRIER, BLOCK, IGNORED, 2, (rank, own) -> own);
                split.up(BARRIER, true, BLOCK, IGNORED, 1, (rank, own) -> own);
            }
            case BCAST -> bcast();
            case REDUCE, ALLREDUCE -> reduction();
            case GATHER -> gather();
            case SCATTER -> scatter();
            // Each node's leader learns the sizes of the node's blocks. The blocks themselves are han's own messages
            // here.
            case GATHERV, SCATTERV ->
                split.low(GATHER, Extent.FIXED, OnError.MISLEADS, 1, (rank, own) -> Arguments.of(Long.BYTES, 1));
            case ALLTOALL, ALLTOALLV -> exchange();
            default -> allgather();
        }
        return split.calls;
    }

    private void bcast() {
        split.up(BCAST, true, SEGMENT, IGNORED, 1, (rank, own) -> segment(own, SEGMENT));
        for (Extent extent : extents()) {
            if (extent == LAST_SEGMENT || mostFullSegments() > 1) {
                split.up(BCAST, false, extent, IGNORED, times(extent), (rank, own) -> segment(own, extent));
            }
            split.low(BCAST, extent, IGNORED, times(extent), (rank, own) -> segment(own, extent));
        }
    }

    private void reduction() {
        boolean all = call.collective() == ALLREDUCE;
        boolean simple = choice.isSimple();
        OnError below = simple ? RETRIED : IGNORED;
        OnError above = simple ? PASSED_ON : IGNORED;
        for (Extent extent : extents()) {
            long times = times(extent);
            split.low(
                    REDUCE,
                    extent,
                    below,
                    times,
                    (rank, own) -> segment(own, extent).withInPlace(own.inPlace() && split.isLeader(rank)));
            if (all && simple) {
                split.up(
                        ALLREDUCE,
                        true,
                        extent,
                        above,
                        times,
                        (rank, own) -> segment(own, extent).withInPlace(true));
            } else {
                split.up(
                        REDUCE,
                        simple,
                        extent,
                        above,
                        times,
                        (rank, own) -> segment(own, extent).withInPlace(rank == call.root()));
            }
            if (all && !simple) {
                split.up(BCAST, false, extent, above, times, (rank, own) -> segment(own, extent));
            }
            if (all) {
                split.low(BCAST, extent, below, times, (rank, own) -> segment(own, extent));
            }
        }
        if (simple) {
            split.calls.add(new SubCall(call, Communicator.BELOW_HAN, RETRY, PASSED_ON, 0, 1));
        }
    }

    private void gather() {
        split.low(
                GATHER,
                BLOCK,
                IGNORED,
                1,
                (rank, own) -> block(rank, 1).withInPlace(own.inPlace() && !choice.isSimple()));
        split.up(GATHER, true, NODE_BLOCKS, IGNORED, 1, (rank, own) -> block(rank, lowSize));
    }

    private void scatter() {
        if (!choice.isSimple()) {
            split.up(
                    SCATTER, true, NODE_BLOCKS, IGNORED, 1, (rank, own) -> sending(block(rank, lowSize), own, lowSize));
            boolean keepsOwn = HanFault.SCATTER_IGNORED_ARGUMENTS.isIn(release);
            split.low(
                    SCATTER,
                    BLOCK,
                    IGNORED,
                    1,
                    (rank, own) -> keepsOwn || !split.isLeader(rank) ? own : sending(own, block(rank, 1), 1));
            return;
        }
        boolean packs =
                !call.hasConsecutiveNodes() || !call.rootArguments().sendShape().isContiguous();
        split.up(SCATTER, true, NODE_BLOCKS, IGNORED, 1, (rank, own) -> {
            int nodeBytes = capped(block(rank, 1).recvBytes(), lowSize);
            // A count of 0 would stand for a call that MPI never hands to a component, as han does.
            Arguments packed = nodeBytes == 0 ? Arguments.of(1, 0) : Arguments.of(nodeBytes, 1);
            return packs && rank == call.root()
                    ? packed
                    : block(rank, lowSize).withRecv(packed.recvCount(), packed.recvTypeBytes());
        });
        split.low(
                SCATTER,
                BLOCK,
                IGNORED,
                1,
                (rank, own) -> own.withSend(capped(block(rank, 1).recvBytes(), 1), 1));
    }

    private void allgather() {
        boolean pipelined = mostFullSegments() > 1 || extents().size() > 1;
        for (Extent extent : pipelined ? extents() : List.of(BLOCK)) {
            split.low(
                    GATHER,
                    extent,
                    IGNORED,
                    times(extent),
                    (rank, own) -> (pipelined ? segment(own, extent) : call.significant(rank))
                            .withInPlace(own.inPlace() && split.isLeader(rank)));
            if (pipelined) {
                split.up(
                        BCAST,
                        false,
                        extent,
                        IGNORED,
                        times(extent),
                        (rank, own) ->
                                own.ofRecvType(capped(segment(own, extent).recvCount(), call.commSize())));
            }
        }
        if (!pipelined) {
            split.up(ALLGATHER, true, NODE_BLOCKS, IGNORED, 1, (rank, own) -> {
                Arguments used = call.significant(rank);
                Arguments received = used.ofRecvType(capped(used.recvCount(), lowSize));
                return choice.isLargeAllgather(release, call)
                        ? received.withInPlace(true)
                        : sending(received, used, lowSize);
            });
        }
        split.low(
                BCAST, ALL_BLOCKS, IGNORED, 1, (rank, own) -> own.ofRecvType(capped(own.recvCount(), call.commSize())));
    }

    /** The ranks of a node tell each other where their send buffers lie, and wait until all have been read. */
    private void exchange() {
        boolean even = call.collective() == ALLTOALL;
        if (!even || !choice.buffering().repeated()) {
            split.low(
                    ALLGATHER,
                    Extent.FIXED,
                    PASSED_ON,
                    1,
                    (rank, own) -> even ? Arguments.of(3, Long.BYTES) : Arguments.of(40, 1));
        }
        split.low(BARRIER, Extent.FIXED, OnError.RACES, 1, (rank, own) -> Arguments.of(0, 0));
    }

    /** So many blocks of a gather or scatter, in the count and type that matter on a rank. */
    private Arguments block(int rank, int blocks) {
        Arguments own = call.arguments(rank);
        return (rank == call.root()) == (call.collective() == GATHER)
                ? own.ofRecvType(capped(own.recvCount(), blocks))
                : own.ofSendType(capped(own.sendCount(), blocks));
    }

    /** These arguments, but sending so many of another's send blocks. */
    private static Arguments sending(Arguments own, Arguments other, int blocks) {
        return own.withSend(capped(other.sendCount(), blocks), other.sendTypeBytes(), other.sendShape());
    }

    /** A product that would wrap is a fault of its own. */
    private static int capped(long count, int factor) {
        return (int) Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, count) * factor);
    }

    private Arguments segment(Arguments own, Extent extent) {
        int full = call.collective() == ALLGATHER
                ? choice.elementsPerPiece(release, call, own)
                : choice.elementsPerSegment(own.recvCount(), own.recvTypeBytes());
        return own.ofRecvType(extent == SEGMENT || full == 0 ? full : (own.recvCount() - 1) % full + 1);
    }

    private List<Extent> extents() {
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            if (!segment(own, LAST_SEGMENT).equals(segment(own, SEGMENT))) {
                return List.of(SEGMENT, LAST_SEGMENT);
            }
        }
        return List.of(SEGMENT);
    }

    private long times(Extent extent) {
        return extent == SEGMENT ? mostFullSegments() : 1;
    }

    private long mostFullSegments() {
        long most = 0;
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            most = Math.max(
                    most, own.recvCount() / Math.max(1, segment(own, SEGMENT).recvCount()));
        }
        return most;
    }
}
