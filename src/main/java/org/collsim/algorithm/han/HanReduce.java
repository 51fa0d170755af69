package org.collsim.algorithm.han;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/** Within nodes and then across them. In {@code intra}, a segment crosses while the next is reduced. */
public final class HanReduce extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Blocks segments = call.segments();
        Buffer partial = levels.isRoot ? Buffer.RECEIVE : Buffer.WORK;
        Slice first = segments.slice(partial, 0);
        if (levels.callOrRetry(Collective.REDUCE, 0, first.in(call.inputBuffer()), first)) {
            return;
        }
        if (levels.simple) {
            if (levels.leads) {
                rank.call(
                        levels.up(Collective.REDUCE, true, Extent.SEGMENT),
                        first,
                        first.in(levels.isRoot ? partial : Buffer.SPARE));
            }
            return;
        }
        rank.repeatAlike(segments.number(), 2, segment -> {
            Slice crossing = segments.slice(partial, segment);
            if (levels.leads) {
                rank.start(
                        levels.up(Collective.REDUCE, false, levels.extentOf(segment)),
                        crossing,
                        crossing.in(levels.isRoot ? partial : Buffer.SPARE));
            }
            if (segment + 1 < segments.number()) {
                Slice next = segments.slice(partial, segment + 1);
                rank.call(
                        levels.low(Collective.REDUCE, levels.extentOf(segment + 1)), next.in(call.inputBuffer()), next);
            }
            rank.awaitStarted();
        });
    }
}
