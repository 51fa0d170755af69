package org.collsim.sim.verify;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.mpi.Collective.ALLTOALLV;

import org.collsim.algorithm.Slice;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/**
 * What MPI promises for a call: each rank's input, and what its output must then be. It knows no algorithm.
 *
 * <p>All inputs lie end to end in one space of addresses, in rank order, so a gathered result is a single run.
 */
final class Contract {
    private final Call call;
    private final Collective collective;
    private final int size;

    /** Where each rank's input begins, and at the end their total. */
    private final long[] inputStarts;

    /** Where each block begins in a vector of all blocks. An alltoallv's pattern goes on for a second lap. */
    private final long[] blockStarts;

    Contract(Call call) {
        this.call = call;
        collective = call.collective();
        size = call.commSize();
        blockStarts = new long[(collective.exchanges() ? 2 * size : size) + 1];
        inputStarts = new long[size + 1];
        try {
            for (int block = 1; block < blockStarts.length; block++) {
                blockStarts[block] = Math.addExact(blockStarts[block - 1], call.blockBytes(block - 1));
            }
            for (int rank = 0; rank < size; rank++) {
                inputStarts[rank + 1] = Math.addExact(inputStarts[rank], inputBytes(rank));
            }
        } catch (ArithmeticException e) {
            throw new InputException("all ranks' data together is past the limit of 2^63-1 bytes");
        }
    }

    private long inputBytes(int rank) {
        return switch (collective) {
            case BARRIER -> 0;
            case BCAST -> rank == call.root() ? call.blockBytes() : 0;
            case SCATTER, SCATTERV -> rank == call.root() ? blockStarts[size] : 0;
            case ALLGATHER, ALLGATHERV, GATHER, GATHERV, ALLREDUCE, REDUCE, SCAN, EXSCAN -> call.blockBytes(rank);
            case ALLTOALL, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> blockStarts[size];
            case ALLTOALLV, ALLTOALLW -> blockStarts[rank + size] - blockStarts[rank];
        };
    }

    /** Where a rank's input lies when the call begins. */
    Slice inputPlace(int rank) {
        boolean inPlace = call.arguments(rank).inPlace();
        long bytes = inputBytes(rank);
        return switch (collective) {
            case BCAST -> RECEIVE.first(bytes);
            case SCATTER, SCATTERV -> SEND.first(bytes);
            case ALLGATHER, ALLGATHERV, GATHER, GATHERV ->
                inPlace ? RECEIVE.slice(blockStarts[rank], bytes) : SEND.first(bytes);
            default -> (inPlace ? RECEIVE : SEND).first(bytes);
        };
    }

    Runs input(int rank) {
        return raw(inputBytes(rank), inputStarts[rank]);
    }

    /** What the receive buffer must begin with; empty if MPI says nothing. */
    Runs output(int rank) {
        boolean isRoot = rank == call.root();
        long block = call.blockBytes(rank);
        return switch (collective) {
            case BARRIER -> new Runs();
            case BCAST -> raw(block, 0);
            case SCATTER, SCATTERV -> call.arguments(rank).inPlace() ? new Runs() : raw(block, blockStarts[rank]);
            case ALLGATHER, ALLGATHERV -> raw(inputStarts[size], 0);
            case GATHER, GATHERV -> isRoot ? raw(inputStarts[size], 0) : new Runs();
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> column(rank);
            case ALLREDUCE -> reduced(block, 0, size);
            case REDUCE -> isRoot ? reduced(block, 0, size) : new Runs();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduced(block, blockStarts[rank], size);
            case SCAN -> reduced(block, 0, rank + 1);
            case EXSCAN -> rank > 0 ? reduced(block, 0, rank) : new Runs();
        };
    }

    private static Runs raw(long bytes, long address) {
        return Runs.of(bytes, address, Content.RAW);
    }

    private static Runs reduced(long bytes, long offset, int ranks) {
        return ranks == 1 ? raw(bytes, offset) : Runs.of(bytes, offset, Content.arc(0, ranks));
    }

    private Runs column(int rank) {
        Runs runs = new Runs();
        for (int from = 0; from < size; from++) {
            int firstBlock = collective.exchanges() ? from : 0;

            runs.add(
                    call.blockBytes(from, rank),
                    inputStarts[from] + blockStarts[firstBlock + rank] - blockStarts[firstBlock],
                    Content.RAW);
        }
        return runs;
    }

    /** The rank whose input holds an address. */
    int owner(long address) {
        int low = 0;
        for (int high = size; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (inputStarts[middle] <= address) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    long inputStart(int rank) {
        return inputStarts[rank];
    }
}
