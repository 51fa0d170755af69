package org.collsim.algorithm.reducescatter;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Reduce_scatter_block 1, {@code basic_linear}: a reduce to rank 0, then a scatter; or one reduce and one send for each
 * block, if the vector's count would not fit in 32 bits. Models {@code reduce_scatter_block_basic_linear}.
 */
public final class LinearReduceScatterBlock implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Slice reduced = call.output().in(WORK);
        if (call.call().sumOfRecvCounts(0) <= Integer.MAX_VALUE) {
            rank.call(call.nested(0), call.input(), reduced);
            rank.call(call.nested(1), reduced, call.output());
            return;
        }
        int me = rank.id();
        rank.repeat(rank.size(), owner -> {
            rank.call(call.nested(0), call.blocks().slice(call.inputBuffer(), owner), reduced);
            if (me == 0 && owner == 0) {
                rank.copy(reduced, call.output());
            } else if (me == 0) {
                rank.send(owner, reduced);
            } else if (me == owner) {
                rank.recv(0, call.output());
            }
        });
    }

    @Override
    public long messages(Invocation call) {
        return call.call().sumOfRecvCounts(0) > Integer.MAX_VALUE
                ? (long) ((call.nestedMessages() + 1.0) * call.size())
                : call.nestedMessages();
    }
}
