package org.collsim.algorithm.allreduce;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Allreduce 7, {@code allgather_reduce}: every rank gathers all vectors and reduces them itself, each in front of those
 * before it, which reverses rank order. Models {@code allreduce_intra_allgather_reduce}.
 */
public final class AllgatherReduceAllreduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Slice own = call.input().in(INCOMING);
        Slice result = own.in(WORK);
        rank.copy(call.input(), own);
        rank.call(call.nested(0), own, result);
        rank.reduceEach(rank.size() - 1, index -> call.blocks().slice(WORK, index + 1), result);
        rank.copy(result, call.output());
    }

    @Override
    public long messages(Invocation call) {
        return call.nestedMessages();
    }
}
