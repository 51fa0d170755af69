package org.collsim.algorithm.alltoall;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;

/** One rank's blocks in an alltoall(v), by peer. Uneven counts follow the call's pattern from the rank's own place on. */
public record Peers(Invocation call, int me) {
    public Slice outgoing(int peer) {
        return slice(call.sendBlocks(), SEND, peer);
    }

    Slice incoming(int peer) {
        return slice(call.blocks(), RECEIVE, peer);
    }

    /** The blocks from one peer up to, but without, another. */
    public Slice incoming(int from, int to) {
        return incoming(from).withBytes(incoming(to).offset() - incoming(from).offset());
    }

    long sendCount(int peer) {
        return call.sendBlocks().elements(me + peer);
    }

    long recvCount(int peer) {
        return call.blocks().elements(me + peer);
    }

    private Slice slice(Blocks blocks, Buffer buffer, int peer) {
        return buffer.slice(blocks.offset(me + peer) - blocks.offset(me), blocks.bytes(me + peer));
    }
}
