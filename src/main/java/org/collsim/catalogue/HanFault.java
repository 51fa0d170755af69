package org.collsim.catalogue;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.mpi.Collective.SCATTERV;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.datatype.TypedMessage;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Layout.Members;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/** The bugs of han itself. Where two hit one call, the first counts. */
public enum HanFault implements KnownFault {
    COUNT_OVERFLOW(
            "4.1-5.0",
            "#12539",
            false,
            "it multiplies a count by the ranks in 32 bits, and that passes 2^31-1",
            WRONG,
            HANG,
            CRASH),
    GATHER_NOT_REORDERED(
            "4.1",
            "@ae57b4c8bd",
            true,
            "it copies the wrong way when it puts the blocks of nodes without consecutive ranks in order",
            WRONG),
    NODES_SWAPPED(
            "4.1-5.0",
            "@d44a960523",
            true,
            "it orders the nodes by their first ranks, and the root's peers on them come in another order",
            WRONG),
    GATHER_IN_PLACE_BLOCK_LOST(
            "4.1-",
            "",
            true,
            "it copies the root's own block the wrong way with MPI_IN_PLACE, where nodes do not have consecutive ranks",
            WRONG),
    SIMPLE_GATHER_IN_PLACE(
            "4.1",
            "@54e91c4210",
            true,
            "it never takes the root's own block from the receive buffer with MPI_IN_PLACE",
            WRONG),
    REDUCE_IN_PLACE_SEGMENTS(
            "4.1", "@94979b7df3", true, "it takes MPI_IN_PLACE for an address from the second segment on", CRASH),
    ALLREDUCE_IN_PLACE_SEGMENTS(
            "4.1.0-4.1.5",
            "@17c8a1b03a",
            true,
            "it takes MPI_IN_PLACE for an address from the second segment on",
            CRASH),
    ALLREDUCE_LAST_SEGMENT(
            "4.1.0-4.1.5",
            "@c68170df33",
            true,
            "it broadcasts a short last segment at full length, past the end of the buffer",
            OK,
            WRONG,
            CRASH),
    SCATTER_IGNORED_ARGUMENTS(
            "4.1-5.0.2",
            "@27b4fb3eb6",
            true,
            "it scatters within the other nodes by send arguments that MPI ignores there",
            WRONG,
            HANG,
            CRASH),
    ALLREDUCE_HANDED_ON(
            "4.1",
            "@fc40853b80",
            true,
            "it runs its own allreduce with the module of the component that it was told to hand the call to",
            CRASH),
    BCAST_SEGMENTS_DIFFER(
            "4.1-",
            "",
            true,
            "it cuts segments in each rank's own datatype, and ignores the errors that follow",
            WRONG,
            HANG),
    NODE_MISTAKEN(
            "6.0-",
            "",
            true,
            "it takes a node's lowest rank for that node's number when it reorders the blocks of nodes without consecutive ranks",
            WRONG),
    SCATTERV_BUFFER_OVERRUN(
            "6.0-",
            "",
            true,
            "it writes past the end of the buffer in which it reorders blocks, which it sizes by the root's receive type and without the root's node",
            OK,
            WRONG,
            CRASH),
    ALLGATHER_PIECES_DIFFER(
            "6.0-",
            "",
            true,
            "it cuts the pieces of a large allgather in elements, and the datatypes differ in size",
            WRONG,
            HANG,
            CRASH),
    ALLTOALL_READS_TOO_EARLY(
            "6.0-",
            "",
            true,
            "it no longer waits for its node when a call is repeated with the same buffer, and so may read old data; coll_han_use_persist_buffers 0 avoids that",
            OK,
            WRONG),
    ALLGATHER_LAYOUTS(
            "4.1-5.0",
            "",
            true,
            "it collects a node's blocks in the receive type and sends them on in the send type, and the two differ in layout",
            WRONG),
    GATHER_LAYOUTS(
            "4.1-5.0",
            "",
            true,
            "it reads the root's send buffer through the receive type, and the two types differ in layout",
            WRONG),
    GATHER_REORDER_LOWER_BOUND(
            "5.0",
            "",
            true,
            "it does not allow for the receive type's true lower bound when it puts the blocks of nodes without consecutive ranks in order",
            WRONG,
            CRASH),
    SCATTER_LAYOUTS(
            "4.1-5.0.2",
            "@27b4fb3eb6",
            true,
            "it receives a node's blocks in the receive type and scatters them in a send type that MPI ignores there, and the two differ in layout",
            WRONG),
    NODE_BLOCKS_OVERLAP(
            "4.1-5.0",
            "",
            true,
            "it keeps a node's blocks in one rank's own datatype, and that many elements of it overlap",
            WRONG),
    REDUCE_LOWER_BOUND("4.1-5.0", "", true, DatatypeFault.OFFSET_IGNORED, WRONG, CRASH);

    private final BugFacts facts;

    HanFault(String releases, String fix, boolean wasRun, String why, Outcome... outcomes) {
        facts = BugFacts.of(Versions.of(releases), fix, wasRun, why, outcomes);
    }

    static Optional<AlgorithmFailure> strike(Release release, HanChoice choice, Call call) {
        for (HanFault fault : values()) {
            if ((call.blockBytes() > 0 || !call.hasEvenBlocks())
                    && fault.isIn(release)
                    && fault.hits(release, choice, call)) {
                return Optional.of(new AlgorithmFailure(
                        fault.hazard(), fault.outcomes(choice, call), fault.why(), Optional.of(fault)));
            }
        }
        return Optional.empty();
    }

    /** Some calls leave less to chance than others. */
    private Set<Outcome> outcomes(HanChoice choice, Call call) {
        return switch (this) {
            // A root of one element sends one segment, and the others are sure to wait for a second.
            case BCAST_SEGMENTS_DIFFER -> call.rootArguments().recvCount() == 1 ? Set.of(HANG) : outcomes();
            case ALLTOALL_READS_TOO_EARLY -> choice.buffering().repeated() ? Set.of(WRONG) : outcomes();
            // An overrun of less than a page often damages nothing that the call itself uses.
            case SCATTERV_BUFFER_OVERRUN ->
                new HanReordering(call).overrunBytes() < 4096 ? outcomes() : Set.of(CRASH, WRONG);
            default -> outcomes();
        };
    }

    @Override
    public Hazard hazard() {
        return this == COUNT_OVERFLOW
                ? Hazard.COUNT_OVERFLOW
                : compareTo(ALLGATHER_LAYOUTS) >= 0 ? Hazard.DATATYPE_LAYOUT : Hazard.RELEASE_BUG;
    }

    private boolean hits(Release release, HanChoice choice, Call call) {
        if (hazard() == Hazard.DATATYPE_LAYOUT && call.isContiguous()) {
            return false;
        }
        int nodeRanks = call.ranksOnFirstNode();
        Collective collective = call.collective();
        Arguments root = call.rootArguments();
        boolean intraGather = collective == GATHER && !choice.isSimple() && !call.hasConsecutiveNodes();
        int full = choice.elementsPerSegment(root.recvCount(), root.recvTypeBytes());
        return switch (this) {
            case COUNT_OVERFLOW -> collective.hasTwoSides() && overflows(choice, call);
            case GATHER_NOT_REORDERED -> intraGather;
            case NODES_SWAPPED -> collective.hasTwoSides() && nodesAreReordered(call);
            case GATHER_IN_PLACE_BLOCK_LOST -> intraGather && root.inPlace();
            case SIMPLE_GATHER_IN_PLACE -> collective == GATHER && choice.isSimple() && root.inPlace();
            case REDUCE_IN_PLACE_SEGMENTS -> collective == REDUCE && root.inPlace() && full < root.recvCount();
            case ALLREDUCE_IN_PLACE_SEGMENTS -> collective == ALLREDUCE && root.inPlace() && full < root.recvCount();
            case ALLREDUCE_LAST_SEGMENT -> collective == ALLREDUCE && root.recvCount() % full != 0;
            case SCATTER_IGNORED_ARGUMENTS ->
                collective == SCATTER
                        && !choice.isSimple()
                        && leaders(call).anyMatch(rank -> call.arguments(rank).sendBytes() != call.blockBytes());
            case ALLREDUCE_HANDED_ON -> false; // han's selector meets this one
            case BCAST_SEGMENTS_DIFFER -> collective == BCAST && segmentsDiffer(choice, call);
            case NODE_MISTAKEN -> !collective.isTunable() && new HanReordering(call).movesWrongData();

            case SCATTERV_BUFFER_OVERRUN -> collective == SCATTERV && new HanReordering(call).overrunBytes() > 0;
            case ALLGATHER_PIECES_DIFFER ->
                collective == ALLGATHER
                        && call.distinctRanks().stream()
                                .map(call::arguments)
                                .anyMatch(own -> choice.elementsPerPiece(release, call, own) < own.recvCount())
                        && call.distinctRanks().stream()
                                .map(call::significant)
                                .anyMatch(own -> own.sendTypeBytes() != root.recvTypeBytes()
                                        || own.recvTypeBytes() != root.recvTypeBytes());
            case ALLTOALL_READS_TOO_EARLY ->
                collective == ALLTOALL && choice.buffering().persistent();
            case ALLGATHER_LAYOUTS ->
                collective == ALLGATHER
                        && !root.inPlace()
                        && leaders(call).anyMatch(rank -> !call.arguments(rank).sidesLieAlike(nodeRanks));
            case GATHER_LAYOUTS -> collective == GATHER && !root.inPlace() && !root.sidesLieAlike(1);
            case GATHER_REORDER_LOWER_BOUND -> intraGather && root.recvShape().isOffset();
            case SCATTER_LAYOUTS ->
                collective == SCATTER
                        && !choice.isSimple()
                        && leaders(call)
                                .anyMatch(rank -> rank != call.root()
                                        && !call.arguments(rank).sidesLieAlike(nodeRanks));
            case NODE_BLOCKS_OVERLAP ->
                (collective == GATHER || (collective == SCATTER && !choice.isSimple()))
                        && leaders(call)
                                .filter(rank -> rank != call.root())
                                .mapToObj(call::significant)
                                .anyMatch(own -> (long) own.recvCount() * nodeRanks
                                        > own.recvShape().capacity());
            case REDUCE_LOWER_BOUND ->
                collective == REDUCE
                        && (choice.isSimple() ? root.recvShape().isOffset() : leavesTwoSegments(root, full));
        };
    }

    /** The pipelined reduce has room for two segments' extents, and uses the two halves in turn. */
    private static boolean leavesTwoSegments(Arguments own, int full) {
        return own.recvShape()
                .derived()
                .filter(type -> {
                    long elements = Math.min(own.recvCount(), 2L * full);
                    TypedMessage held = type.times(elements);
                    return held.trueLbBytes() < 0
                            || held.trueLbBytes() + held.trueExtentBytes() > 2.0 * full * type.extentBytes();
                })
                .isPresent();
    }

    /** The ranks that act across nodes: enough of them that every set of arguments which they pass is among them. */
    private static IntStream leaders(Call call) {
        Members leaders = call.layout()
                .up(
                        call.collective().isRooted() ? call.layout().lowRank(call.root(), call.commSize()) : 0,
                        call.commSize());
        return IntStream.concat(
                IntStream.range(0, Math.min(leaders.size(), call.byRank().size() + 2))
                        .map(leaders::rankAt),
                call.byRank().keySet().stream().mapToInt(rank -> rank).filter(rank -> leaders.indexOf(rank) >= 0));
    }

    private static boolean overflows(HanChoice choice, Call call) {
        int size = call.commSize();
        boolean countsBytes = call.collective() == SCATTER && choice.isSimple();
        long factor = call.collective() == ALLGATHER ? size : call.ranksOnFirstNode();
        return (countsBytes ? call.blockBytes() : call.significant(call.root()).recvCount())
                > Integer.MAX_VALUE / factor;
    }

    /** Whether the ranks that act across nodes, in rank order, are not in the order of their nodes. */
    private static boolean nodesAreReordered(Call call) {
        Layout layout = call.layout();
        int size = call.commSize();
        Members leaders = layout.up(call.collective().isRooted() ? layout.lowRank(call.root(), size) : 0, size);
        for (int index = 0; layout.isListed() && index < leaders.size(); index++) {
            if (layout.nodeOf(leaders.rankAt(index), size) != index) {
                return true;
            }
        }
        return false;
    }

    private static boolean segmentsDiffer(HanChoice choice, Call call) {
        return !call.isUniform()
                && call.distinctRanks().stream()
                                .map(call::arguments)
                                .mapToLong(own -> choice.elementsPerSegment(own.recvCount(), own.recvTypeBytes())
                                        * own.recvTypeBytes())
                                .distinct()
                                .count()
                        > 1;
    }

    @Override
    public String label() {
        return "han-" + KnownFault.super.label();
    }

    @Override
    public BugFacts facts() {
        return facts;
    }
}
