package org.collsim.sim.verify;

import org.collsim.algorithm.Buffer;
import org.collsim.algorithm.Slice;
import org.collsim.mpi.Call;
import org.jspecify.annotations.Nullable;

/** Compares what a rank ends up with to the {@link Contract}, and puts the first difference into words. */
final class Inspector {
    private final Call call;
    private final Contract contract;

    Inspector(Call call, Contract contract) {
        this.call = call;
        this.contract = contract;
    }

    /** Null if the rank's output is right and its send buffer is as it was. */
    Problem.@Nullable WrongData inspect(int rank, Buffers buffers) {
        Run expected = contract.output(rank);
        long bytes = 0;
        for (Run run = expected; run != null; run = run.next) {
            bytes += run.bytes;
        }
        Problem.WrongData wrong = compare(rank, Buffer.RECEIVE, buffers.read(Buffer.RECEIVE.first(bytes)), expected);
        Slice input = contract.inputPlace(rank);
        return wrong != null || input.buffer() != Buffer.SEND
                ? wrong
                : compare(rank, Buffer.SEND, buffers.read(input), contract.input(rank));
    }

    private Problem.@Nullable WrongData compare(int rank, Buffer buffer, @Nullable Run held, @Nullable Run expected) {
        Run.Cursor is = new Run.Cursor(held);
        Run.Cursor should = new Run.Cursor(expected);
        for (long offset = 0; is.available() > 0; ) {
            long bytes = Math.min(is.available(), should.available());
            if (is.origin() != should.origin() || !is.contributors().isSame(should.contributors())) {
                bytes = withinOneInput(is, withinOneInput(should, bytes));
                boolean placeDiffers = is.origin() != should.origin();
                return new Problem.WrongData(
                        rank,
                        buffer,
                        offset,
                        bytes,
                        describe(is, bytes, placeDiffers),
                        describe(should, bytes, placeDiffers));
            }
            is.skip(bytes);
            should.skip(bytes);
            offset += bytes;
        }
        return null;
    }

    private long withinOneInput(Run.Cursor data, long bytes) {
        return data.contributors() == Contributors.RAW
                ? Math.min(bytes, contract.inputStart(contract.owner(data.origin()) + 1) - data.origin())
                : bytes;
    }

    private String describe(Run.Cursor data, long bytes, boolean placeDiffers) {
        Contributors contributors = data.contributors();
        if (contributors == Contributors.UNSET) {
            return "nothing that any rank sent";
        }
        if (contributors == Contributors.GARBAGE) {
            return "a reduction of unrelated bytes";
        }
        if (contributors == Contributors.RAW) {
            int owner = contract.owner(data.origin());
            return Problem.WrongData.range(data.origin() - contract.inputStart(owner), bytes) + " of rank " + owner
                    + "'s input";
        }
        return "the reduction of " + (placeDiffers ? Problem.WrongData.range(data.origin(), bytes) + " of " : "")
                + contributors + (call.commutative() ? "" : " in that order");
    }
}
