package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.REDUCE;

import java.util.function.IntPredicate;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * In {@code intra}, each segment is reduced within its node, reduced across nodes, sent back across them and spread
 * within the node, a stage in each turn. {@code simple} has one allreduce across nodes for the middle two.
 */
public final class HanAllreduce extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        if (levels.simple) {
            if (!levels.callOrRetry(REDUCE, 0, call.input(), call.output())) {
                if (levels.leads) {
                    rank.call(levels.up(ALLREDUCE, true, SEGMENT), call.output(), call.output());
                }
                levels.callOrRetry(BCAST, 0, Slice.EMPTY, call.output());
            }
            return;
        }
        Blocks segments = call.segments();
        IntPredicate exists = segment -> segment >= 0 && segment < segments.number();
        rank.repeatAlike(segments.number() + 3, 4, turn -> {
            if (levels.leads && exists.test(turn - 2)) {
                rank.start(
                        levels.up(BCAST, false, levels.extentOf(turn - 2)),
                        Slice.EMPTY,
                        segments.slice(RECEIVE, turn - 2));
            }
            if (levels.leads && exists.test(turn - 1)) {
                Slice crossing = segments.slice(RECEIVE, turn - 1);
                rank.start(levels.up(REDUCE, false, levels.extentOf(turn - 1)), crossing, crossing);
            }
            if (exists.test(turn)) {
                rank.call(
                        levels.low(REDUCE, levels.extentOf(turn)),
                        segments.slice(call.inputBuffer(), turn),
                        segments.slice(RECEIVE, turn));
            }
            if (exists.test(turn - 3)) {
                rank.call(levels.low(BCAST, levels.extentOf(turn - 3)), Slice.EMPTY, segments.slice(RECEIVE, turn - 3));
            }
            rank.awaitStarted();
        });
    }
}
