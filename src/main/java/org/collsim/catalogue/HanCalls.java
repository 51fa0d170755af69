package org.collsim.catalogue;

import java.util.List;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;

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
        split = new Split(this.call, choice.low(release), choice.up(release));
        lowSize = call.layout().low(0, call.commSize()).size();
    }

    List<SubCall> calls() {
        switch (call.collective()) {
            case BARRIER -> {
                split.low(Collective.BARRIER, Extent.BLOCK, OnError.IGNORED, 2, (rank, own) -> own);
                split.up(Collective.BARRIER, true, Extent.BLOCK, OnError.IGNORED, 1, (rank, own) -> own);
            }
            case BCAST -> bcast();
            case REDUCE, ALLREDUCE -> reduction();
            case GATHER -> gather();
            case SCATTER -> scatter();
            default -> allgather();
        }
        return split.calls;
    }

    private void bcast() {
        split.up(
                Collective.BCAST,
                true,
                Extent.SEGMENT,
                OnError.IGNORED,
                1,
                (rank, own) -> segment(own, Extent.SEGMENT));
        for (Extent extent : extents()) {
            if (extent == Extent.LAST_SEGMENT || mostFullSegments() > 1) {
                split.up(
                        Collective.BCAST,
                        false,
                        extent,
                        OnError.IGNORED,
                        times(extent),
                        (rank, own) -> segment(own, extent));
            }
            split.low(Collective.BCAST, extent, OnError.IGNORED, times(extent), (rank, own) -> segment(own, extent));
        }
    }

    private void reduction() {
        boolean all = call.collective() == Collective.ALLREDUCE;
        boolean simple = choice.isSimple();
        OnError below = simple ? OnError.RETRIED : OnError.IGNORED;
        OnError above = simple ? OnError.PASSED_ON : OnError.IGNORED;
        for (Extent extent : extents()) {
            long times = times(extent);
            split.low(
                    Collective.REDUCE,
                    extent,
                    below,
                    times,
                    (rank, own) -> segment(own, extent).withInPlace(own.inPlace() && split.isLeader(rank)));
            if (all && simple) {
                split.up(
                        Collective.ALLREDUCE,
                        true,
                        extent,
                        above,
                        times,
                        (rank, own) -> segment(own, extent).withInPlace(true));
            } else {
                split.up(
                        Collective.REDUCE,
                        simple,
                        extent,
                        above,
                        times,
                        (rank, own) -> segment(own, extent).withInPlace(rank == call.root()));
            }
            if (all && !simple) {
                split.up(Collective.BCAST, false, extent, above, times, (rank, own) -> segment(own, extent));
            }
            if (all) {
                split.low(Collective.BCAST, extent, below, times, (rank, own) -> segment(own, extent));
            }
        }
        if (simple) {
            split.calls.add(new SubCall(call, Communicator.BELOW_HAN, Extent.RETRY, OnError.PASSED_ON, 0, 1));
        }
    }

    private void gather() {
        split.low(
                Collective.GATHER,
                Extent.BLOCK,
                OnError.IGNORED,
                1,
                (rank, own) -> block(rank, 1).withInPlace(own.inPlace() && !choice.isSimple()));
        split.up(Collective.GATHER, true, Extent.NODE_BLOCKS, OnError.IGNORED, 1, (rank, own) -> block(rank, lowSize));
    }

    private void scatter() {
        if (!choice.isSimple()) {
            split.up(
                    Collective.SCATTER,
                    true,
                    Extent.NODE_BLOCKS,
                    OnError.IGNORED,
                    1,
                    (rank, own) -> block(rank, lowSize)
                            .withSend(capped(own.sendCount(), lowSize), own.sendTypeBytes(), own.sendShape()));
            boolean keepsOwn = release.has(HanFault.SCATTER_IGNORED_ARGUMENTS.releases());
            split.low(
                    Collective.SCATTER,
                    Extent.BLOCK,
                    OnError.IGNORED,
                    1,
                    (rank, own) -> keepsOwn || !split.isLeader(rank)
                            ? own
                            : own.withSend(
                                    block(rank, 1).sendCount(),
                                    block(rank, 1).sendTypeBytes(),
                                    block(rank, 1).sendShape()));
            return;
        }
        boolean packs = !call.layout().isConsecutive(call.commSize())
                || !call.arguments(call.root()).sendShape().isContiguous();
        split.up(Collective.SCATTER, true, Extent.NODE_BLOCKS, OnError.IGNORED, 1, (rank, own) -> {
            int nodeBytes = capped(block(rank, 1).recvBytes(), lowSize);
            // A count of 0 would stand for a call that MPI never hands to a component, as han does.
            Arguments packed = nodeBytes == 0 ? Arguments.of(1, 0) : Arguments.of(nodeBytes, 1);
            return packs && rank == call.root()
                    ? packed
                    : block(rank, lowSize).withRecv(packed.recvCount(), packed.recvTypeBytes());
        });
        split.low(
                Collective.SCATTER,
                Extent.BLOCK,
                OnError.IGNORED,
                1,
                (rank, own) -> own.withSend(capped(block(rank, 1).recvBytes(), 1), 1));
    }

    private void allgather() {
        split.low(
                Collective.GATHER,
                Extent.BLOCK,
                OnError.IGNORED,
                1,
                (rank, own) -> call.significant(rank).withInPlace(own.inPlace() && split.isLeader(rank)));
        split.up(Collective.ALLGATHER, true, Extent.NODE_BLOCKS, OnError.IGNORED, 1, (rank, own) -> {
            Arguments used = call.significant(rank);
            return new Arguments(
                    capped(used.sendCount(), lowSize),
                    used.sendTypeBytes(),
                    capped(used.recvCount(), lowSize),
                    used.recvTypeBytes(),
                    false,
                    used.sendShape(),
                    used.recvShape());
        });
        split.low(
                Collective.BCAST,
                Extent.ALL_BLOCKS,
                OnError.IGNORED,
                1,
                (rank, own) -> own.ofRecvType(capped(own.recvCount(), call.commSize())));
    }

    /** So many blocks of a gather or scatter, in the count and type that matter on a rank. */
    private Arguments block(int rank, int blocks) {
        Arguments own = call.arguments(rank);
        return (rank == call.root()) == (call.collective() == Collective.GATHER)
                ? own.ofRecvType(capped(own.recvCount(), blocks))
                : own.ofSendType(capped(own.sendCount(), blocks));
    }

    /** A product that would wrap is a fault of its own. */
    private static int capped(long count, int factor) {
        return (int) Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, count) * factor);
    }

    private Arguments segment(Arguments own, Extent extent) {
        int full = choice.elementsPerSegment(own.recvCount(), own.recvTypeBytes());
        return own.ofRecvType(extent == Extent.SEGMENT || full == 0 ? full : (own.recvCount() - 1) % full + 1);
    }

    private List<Extent> extents() {
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            if (!segment(own, Extent.LAST_SEGMENT).equals(segment(own, Extent.SEGMENT))) {
                return List.of(Extent.SEGMENT, Extent.LAST_SEGMENT);
            }
        }
        return List.of(Extent.SEGMENT);
    }

    private long times(Extent extent) {
        return extent == Extent.SEGMENT ? mostFullSegments() : 1;
    }

    private long mostFullSegments() {
        long most = 0;
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            most = Math.max(
                    most,
                    own.recvCount() / Math.max(1, segment(own, Extent.SEGMENT).recvCount()));
        }
        return most;
    }
}
