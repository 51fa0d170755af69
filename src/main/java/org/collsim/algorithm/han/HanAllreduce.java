package org.collsim.algorithm.han;

import java.util.function.IntPredicate;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.mpi.Collective;

/**
 * In {@code intra}, each segment is reduced within its node, reduced across nodes, sent back across them and spread
 * within the node, a stage in each turn. {@code simple} has one allreduce across nodes for the middle two.
 */
public final class HanAllreduce extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        if (levels.simple) {
            if (!levels.callOrRetry(Collective.REDUCE, 0, call.input(), call.output())) {
                if (levels.leads) {
                    rank.call(levels.up(Collective.ALLREDUCE, true, Extent.SEGMENT), call.output(), call.output());
                }
                levels.callOrRetry(Collective.BCAST, 0, Slice.EMPTY, call.output());
            }
            return;
        }
        Blocks segments = call.segments();
        IntPredicate exists = segment -> segment >= 0 && segment < segments.number();
        rank.repeatAlike(segments.number() + 3, 4, turn -> {
            if (levels.leads && exists.test(turn - 2)) {
                rank.start(
                        levels.up(Collective.BCAST, false, levels.extentOf(turn - 2)),
                        Slice.EMPTY,
                        segments.slice(Buffer.RECEIVE, turn - 2));
            }
            if (levels.leads && exists.test(turn - 1)) {
                Slice crossing = segments.slice(Buffer.RECEIVE, turn - 1);
                rank.start(levels.up(Collective.REDUCE, false, levels.extentOf(turn - 1)), crossing, crossing);
            }
            if (exists.test(turn)) {
                rank.call(
                        levels.low(Collective.REDUCE, levels.extentOf(turn)),
                        segments.slice(call.inputBuffer(), turn),
                        segments.slice(Buffer.RECEIVE, turn));
            }
            if (exists.test(turn - 3)) {
                rank.call(
                        levels.low(Collective.BCAST, levels.extentOf(turn - 3)),
                        Slice.EMPTY,
                        segments.slice(Buffer.RECEIVE, turn - 3));
            }
            rank.awaitStarted();
        });
    }
}
