package org.collsim.sim.verify;

import static java.util.Objects.requireNonNull;
import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;

import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.jspecify.annotations.Nullable;

/** A rank's buffers as one call sees them. A nested call's send and receive buffers are parts of its caller's. */
@SuppressWarnings("EnumOrdinal") // an array instead of a map, for each of a million ranks
final class Buffers {
    private static final int COUNT = Buffer.values().length;

    private final @Nullable Memory[] memories = new Memory[COUNT];
    private @Nullable Buffers caller;
    private long sendOffset;
    private long receiveOffset;

    Buffers enter(Slice send, Slice receive) {
        Buffers nested = new Buffers();
        nested.caller = this;
        nested.memories[SEND.ordinal()] = memory(send);
        nested.memories[RECEIVE.ordinal()] = memory(receive);
        nested.sendOffset = offset(send);
        nested.receiveOffset = offset(receive);
        return nested;
    }

    Buffers leave() {
        return requireNonNull(caller);
    }

    /** Fills a list afresh, and returns it. */
    Runs read(Data data, Runs into) {
        into.clear();
        for (int i = 0; i < data.pieces(); i++) {
            Slice piece = data.piece(i);
            if (piece.bytes() > 0) {
                memory(piece).read(offset(piece), piece.bytes(), into);
            }
        }
        return into;
    }

    /** Writes until either side ends. */
    void write(Data data, Runs source) {
        for (int i = 0; i < data.pieces() && source.available() > 0; i++) {
            Slice piece = data.piece(i);
            for (long done = 0; done < piece.bytes() && source.available() > 0; ) {
                long bytes = Math.min(source.available(), piece.bytes() - done);
                memory(piece).write(offset(piece) + done, bytes, source.origin(), source.contents());
                source.skip(bytes);
                done += bytes;
            }
        }
    }

    private Memory memory(Slice slice) {
        Memory memory = memories[slice.buffer().ordinal()];
        if (memory == null) {
            memory = new Memory();
            memories[slice.buffer().ordinal()] = memory;
        }
        return memory;
    }

    private long offset(Slice slice) {
        return slice.offset() + (slice.buffer() == SEND ? sendOffset : slice.buffer() == RECEIVE ? receiveOffset : 0);
    }
}
