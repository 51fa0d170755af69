package org.collsim.algorithm.han;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.catalogue.SubCall.Extent.SEGMENT;
import static org.collsim.mpi.Collective.BCAST;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Across nodes and then within them. In {@code intra}, a segment crosses while the one before it spreads. */
public final class HanBcast extends HanSplit {
    @Override
    void run(Rank rank, Invocation call, Levels levels) {
        Blocks segments = call.segments();
        if (levels.leads) {
            rank.call(levels.up(BCAST, true, SEGMENT), Slice.EMPTY, segments.slice(RECEIVE, 0));
        }
        rank.repeatAlike(segments.number(), 2, segment -> {
            boolean starts = levels.leads && segment + 1 < segments.number();
            if (starts) {
                rank.start(
                        levels.up(BCAST, false, levels.extentOf(segment + 1)),
                        Slice.EMPTY,
                        segments.slice(RECEIVE, segment + 1));
            }
            rank.call(levels.low(BCAST, levels.extentOf(segment)), Slice.EMPTY, segments.slice(RECEIVE, segment));
            if (starts) {
                rank.awaitStarted();
            }
        });
    }
}
