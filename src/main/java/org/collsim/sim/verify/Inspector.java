package org.collsim.sim.verify;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;

import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.mpi.Call;
import org.collsim.sim.verify.Problem.WrongData;
import org.jspecify.annotations.Nullable;

/** Compares what a rank ends up with to the {@link Contract}, and puts the first difference into words. */
record Inspector(Call call, Contract contract, Content contents) {

    /** Null if the rank's output is right and its send buffer is as it was. */
    @Nullable
    WrongData inspect(int rank, Buffers buffers) {
        Runs expected = contract.output(rank);
        Runs held = buffers.read(RECEIVE.first(expected.totalBytes()), new Runs());
        WrongData wrong = compare(rank, RECEIVE, held, expected);
        Slice input = contract.inputPlace(rank);
        return wrong != null || input.buffer() != SEND
                ? wrong
                : compare(rank, SEND, buffers.read(input, held), contract.input(rank));
    }

    private @Nullable WrongData compare(int rank, Buffer buffer, Runs is, Runs should) {
        for (long offset = 0; is.available() > 0; ) {
            long bytes = Math.min(is.available(), should.available());
            if (is.origin() != should.origin() || is.contents() != should.contents()) {
                bytes = withinOneInput(is, withinOneInput(should, bytes));
                boolean placeDiffers = is.origin() != should.origin();
                return new WrongData(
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

    private long withinOneInput(Runs data, long bytes) {
        return data.contents() == Content.RAW
                ? Math.min(bytes, contract.inputStart(contract.owner(data.origin()) + 1) - data.origin())
                : bytes;
    }

    private String describe(Runs data, long bytes, boolean placeDiffers) {
        long held = data.contents();
        if (held == Content.UNSET) {
            return "nothing that any rank sent";
        }
        if (held == Content.GARBAGE) {
            return "a reduction of unrelated bytes";
        }
        if (held == Content.RAW) {
            int owner = contract.owner(data.origin());
            return WrongData.range(data.origin() - contract.inputStart(owner), bytes) + " of rank " + owner
                    + "'s input";
        }
        return "the reduction of " + (placeDiffers ? WrongData.range(data.origin(), bytes) + " of " : "")
                + contents.contributors(held) + (call.commutative() ? "" : " in that order");
    }
}
