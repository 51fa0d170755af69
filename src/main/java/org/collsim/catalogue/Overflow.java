package org.collsim.catalogue;

import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_DEFAULT;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_NEIGHBOR;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_NEIGHBOR;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_RECURSIVE_DOUBLING;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_LINEAR_SYNC;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_MODIFIED_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_PAIRWISE;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_TWO_PROC;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SCATTER_ALLGATHER;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SCATTER_ALLGATHER_RING;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SPLIT_BINARY_TREE;
import static org.collsim.catalogue.TunedAlgorithm.GATHER_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BLOCK_BASIC_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BLOCK_BUTTERFLY;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BLOCK_RECURSIVE_HALVING;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_BUTTERFLY;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_NON_OVERLAPPING;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_RECURSIVE_HALVING;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_RING;
import static org.collsim.catalogue.TunedAlgorithm.SCATTER_BINOMIAL;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_INTERN;
import static org.collsim.mpi.Outcome.MPI_ERR_OTHER;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.EnumSet;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Versions;

/**
 * Counts, sizes and offsets that pass 32 bits inside an algorithm, although every argument of the call fits. Where two
 * rows hit one call, the one that fewer releases fix comes first.
 */
@SuppressWarnings("ImmutableEnumChecker") // neither the releases nor the set can be changed
enum Overflow implements TunedFault {
    GATHER_SUBTREE_COUNT(
            "-", "", false, "it counts the elements of a subtree in 32 bits, and they pass 2^31-1", GATHER_BINOMIAL),
    GATHER_OFFSET(
            "-5.0",
            "#12539",
            true,
            "it keeps the offset of the root's last subtree in 32 bits, and that passes 2^31-1 elements",
            GATHER_BINOMIAL),
    SCATTER_PACKED_TOTAL(
            "4.0.6-4.0, 4.1.1-",
            "",
            true,
            "it packs all blocks at a root other than 0, and their size passes 2^31-1 bytes",
            SCATTER_BINOMIAL),
    SCATTER_PACKED_SUBTREE(
            "4.0.6-4.0, 4.1.1-",
            "",
            true,
            "it keeps the size of a subtree's blocks in 32 bits, and that passes 2^31-1 bytes",
            SCATTER_BINOMIAL),
    SCATTER_OFFSET(
            "-5.0",
            "#12539",
            true,
            "it keeps the offset of the root's last subtree in 32 bits, and that passes 2^31-1 elements",
            SCATTER_BINOMIAL),
    ALLGATHER_BRUCK_COUNT(
            "-5.0",
            "#12539",
            true,
            "it counts the elements of its largest message in 32 bits, and they pass 2^31-1",
            ALLGATHER_BRUCK),
    ALLGATHER_MESSAGE_COUNT(
            "-4.0.0",
            "#6466",
            true,
            "it sends more than 2^31-1 elements at once, and the datatype engine takes a 32-bit count",
            ALLGATHER_RECURSIVE_DOUBLING,
            ALLGATHER_NEIGHBOR),
    ALLGATHERV_JOINED_BLOCKS(
            "3.1.3, 4.0.0",
            "#6483, #6485",
            true,
            "it joins adjacent blocks in one datatype, whose 32-bit length passes 2^31-1 elements",
            ALLGATHERV_DEFAULT,
            ALLGATHERV_BRUCK,
            ALLGATHERV_NEIGHBOR),
    ALLTOALL_IN_PLACE_OFFSET(
            "4.1.2-4.1.4",
            "#10685",
            true,
            "it keeps the offset of the last block in 32 bits with MPI_IN_PLACE, and that passes 2^31-1 elements",
            ALLTOALL_LINEAR,
            ALLTOALL_PAIRWISE,
            ALLTOALL_MODIFIED_BRUCK,
            ALLTOALL_LINEAR_SYNC,
            ALLTOALL_TWO_PROC),
    ALLTOALL_BRUCK_TOTAL(
            "-",
            "",
            true,
            "it copies all blocks with one 32-bit count, and ranks times count passes 2^31-1",
            ALLTOALL_MODIFIED_BRUCK),
    BCAST_SCATTER_SHARE(
            "4.0-5.0",
            "#12539",
            true,
            "it rounds a rank's share up in 32 bits, and count plus ranks minus 1 passes 2^31-1",
            BCAST_SCATTER_ALLGATHER,
            BCAST_SCATTER_ALLGATHER_RING),
    BCAST_SPLIT_TYPE_SIZE(
            "-",
            "",
            true,
            "it cuts the datatype's size to 32 bits, and then divides by a segment of 0 elements",
            BCAST_SPLIT_BINARY_TREE),
    REDUCE_SCATTER_TOTAL(
            "-",
            "",
            true,
            "it passes the sum of the counts on in 32 bits, and that is above 2^31-1",
            REDUCE_SCATTER_NON_OVERLAPPING,
            REDUCE_SCATTER_RECURSIVE_HALVING),
    REDUCE_SCATTER_BUFFER(
            "-5.0",
            "#12621",
            true,
            "it sizes its buffers by a 32-bit sum of the counts, and that passes 2^31-1",
            REDUCE_SCATTER_RING,
            REDUCE_SCATTER_BUTTERFLY),
    REDUCE_SCATTER_BLOCK_TOTAL(
            "-4.1.2",
            "#10013",
            true,
            "it multiplies ranks by count in 32 bits, and that passes 2^31-1",
            REDUCE_SCATTER_BLOCK_BASIC_LINEAR,
            REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING,
            REDUCE_SCATTER_BLOCK_RECURSIVE_HALVING,
            REDUCE_SCATTER_BLOCK_BUTTERFLY);

    private final BugFacts facts;
    private final Set<TunedAlgorithm> algorithms;

    /** A wrapped value is negative or too small, and what lies at a stray address differs from run to run. */
    Overflow(String releases, String fix, boolean wasRun, String why, TunedAlgorithm... algorithms) {
        facts = BugFacts.of(Versions.of(releases), fix, wasRun, why, WRONG, HANG, CRASH, MPI_ERR_TRUNCATE);
        this.algorithms = Set.of(algorithms);
    }

    /** A wrapped value is negative or too small, and what lies at a stray address differs from run to run. */
    @Override
    public Set<Outcome> outcomes() {
        return switch (this) {
            case BCAST_SPLIT_TYPE_SIZE -> EnumSet.of(CRASH);
            case ALLTOALL_IN_PLACE_OFFSET, ALLTOALL_BRUCK_TOTAL -> EnumSet.of(WRONG, HANG, CRASH);
            // These ask for a buffer of the wrapped size, and report that there is no memory if it is negative.
            case SCATTER_PACKED_TOTAL,
                    SCATTER_PACKED_SUBTREE,
                    REDUCE_SCATTER_TOTAL,
                    REDUCE_SCATTER_BUFFER,
                    REDUCE_SCATTER_BLOCK_TOTAL ->
                EnumSet.of(WRONG, HANG, CRASH, MPI_ERR_TRUNCATE, MPI_ERR_INTERN, MPI_ERR_OTHER);
            default -> facts.outcomes();
        };
    }

    @Override
    public boolean hits(Release release, Choice executed, Call call) {
        int size = call.commSize();
        Arguments root = call.rootArguments();
        if (size < 2 || (call.collective() == SCATTER ? root.sendTypeBytes() : root.recvTypeBytes()) <= 0) {
            return false;
        }
        // The root of a binomial tree has children at 1, 2, 4 and so on; Bruck's messages are as large as their
        // subtrees.
        int lastChild = Integer.highestOneBit(size - 1);
        int largestSubtree = Math.max(lastChild / 2, size - lastChild);
        return switch (this) {
            case GATHER_SUBTREE_COUNT -> wraps(lastChild / 2, root.recvCount());
            case GATHER_OFFSET ->
                wraps(lastChild, root.recvCount())
                        || wraps(largestSubtree, call.common().sendCount());
            case SCATTER_PACKED_TOTAL -> call.root() != 0 && wraps(size, call.blockBytes());
            case SCATTER_PACKED_SUBTREE -> size > 2 && wraps(largestSubtree, call.blockBytes());
            case SCATTER_OFFSET -> wraps(lastChild, root.sendCount());
            case ALLGATHER_BRUCK_COUNT -> wraps(largestSubtree, root.recvCount());
            case ALLGATHER_MESSAGE_COUNT ->
                wraps(executed.algorithm() == ALLGATHER_NEIGHBOR ? Math.min(2, size / 2) : size / 2, root.recvCount());
            case ALLGATHERV_JOINED_BLOCKS ->
                lastBlocksWrap(
                        call,
                        switch (executed.algorithm()) {
                            case ALLGATHERV_BRUCK -> largestSubtree;
                            case ALLGATHERV_NEIGHBOR -> Math.min(2, size / 2);
                            default -> size;
                        });
            case ALLTOALL_IN_PLACE_OFFSET -> root.inPlace() && wraps(size - 1, root.recvCount());
            case ALLTOALL_BRUCK_TOTAL -> !root.inPlace() && wraps(size, countCopiedByBruck(release, root));
            case BCAST_SCATTER_SHARE -> root.recvCount() > Integer.MAX_VALUE - (size - 1);
            case BCAST_SPLIT_TYPE_SIZE ->
                root.recvCount() > 0 && executed.segmentBytes() != 0 && root.recvTypeBytes() >= 1L << 32;
            case REDUCE_SCATTER_TOTAL, REDUCE_SCATTER_BUFFER, REDUCE_SCATTER_BLOCK_TOTAL ->
                call.sumOfRecvCounts(0) > Integer.MAX_VALUE;
        };
    }

    @Override
    public Hazard hazard() {
        return Hazard.COUNT_OVERFLOW;
    }

    @Override
    public Set<TunedAlgorithm> algorithms() {
        return algorithms;
    }

    private static boolean wraps(int blocks, long each) {
        return blocks > 0 && each > Integer.MAX_VALUE / blocks;
    }

    /** Of blocks in rank order, only a run that ends with the last can wrap: else a displacement would not be an int. */
    private static boolean lastBlocksWrap(Call call, int blocks) {
        int size = call.commSize();
        return call.elementsBefore(size - 1) <= Integer.MAX_VALUE
                && call.elementsBefore(size) - call.elementsBefore(size - blocks) > Integer.MAX_VALUE;
    }

    /** Up to 4.1 it copies in the send type; 5.0 converts; 6.0 cuts the count only if the two types are the same. */
    private static int countCopiedByBruck(Release release, Arguments own) {
        if (own.sendCount() == own.recvCount() || release.has(Versions.of("-4.1"))) {
            return own.sendCount();
        }
        return release.has(Versions.of("5.0")) ? Math.max(own.sendCount(), own.recvCount()) : 0;
    }

    @Override
    public BugFacts facts() {
        return facts;
    }
}
