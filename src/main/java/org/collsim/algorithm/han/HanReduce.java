package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SPARE;
import static org.collsim.algorithm.Slice.Buffer.WORK;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.mpi.Collective.REDUCE;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;

/** Within nodes and then across them. In {@code intra}, a segment crosses while the next is reduced. */
public final class HanReduce extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Blocks segments = call.segments();
        Buffer partial = levels.isRoot ? RECEIVE : WORK;
        Slice first = segments.slice(partial, 0);
        if (levels.callOrRetry(REDUCE, 0, first.in(call.inputBuffer()), first)) {
            return;
        }
        if (levels.simple) {
            if (levels.leads) {
                rank.call(levels.up(REDUCE, true, SEGMENT), first, first.in(levels.isRoot ? partial : SPARE));
            }
            return;
        }
        rank.repeatAlike(segments.number(), 2, segment -> {
            Slice crossing = segments.slice(partial, segment);
            if (levels.leads) {
                rank.start(
                        levels.up(REDUCE, false, levels.extentOf(segment)),
                        crossing,
                        crossing.in(levels.isRoot ? partial : SPARE));
            }
            if (segment + 1 < segments.number()) {
                Slice next = segments.slice(partial, segment + 1);
                rank.call(levels.low(REDUCE, levels.extentOf(segment + 1)), next.in(call.inputBuffer()), next);
            }
            rank.awaitStarted();
        });
    }
}
