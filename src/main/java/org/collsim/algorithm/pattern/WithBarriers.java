package org.collsim.algorithm.pattern;

import static org.collsim.catalogue.SubCall.Extent.SYNC_AFTER;
import static org.collsim.catalogue.SubCall.Extent.SYNC_BEFORE;

import java.util.List;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Slice;
import org.collsim.catalogue.SubCall.Extent;

/** An algorithm between the barriers that coll/sync adds to every call, and after han's decision about it. Models {@code COLL_SYNC}. */
public record WithBarriers(Algorithm inner, List<? extends Dispatch> barriers) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        synchronise(rank, SYNC_BEFORE);
        synchronise(rank, Extent.DECISION);
        inner.run(rank, call);
        synchronise(rank, SYNC_AFTER);
    }

    private void synchronise(Rank rank, Extent when) {
        for (Dispatch barrier : barriers) {
            if (barrier.madeAs().extent() == when) {
                rank.call(barrier, Slice.EMPTY, Slice.EMPTY);
            }
        }
    }

    @Override
    public long messages(Invocation call) {
        return (long) (inner.messages(call)
                + barriers.stream().mapToDouble(Dispatch::estimatedMessages).sum());
    }
}
