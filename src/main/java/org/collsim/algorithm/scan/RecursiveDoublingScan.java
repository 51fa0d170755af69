package org.collsim.algorithm.scan;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/**
 * Scan 2 and exscan 2, {@code recursive_doubling}: groups of ranks double and swap their totals, and a total from below
 * also joins the result. Models {@code scan_intra_recursivedoubling} and {@code exscan_intra_recursivedoubling}.
 */
public record RecursiveDoublingScan(boolean exclusive) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (!exclusive) {
            call.place(rank, call.input(), call.output());
        }
        rank.copy(call.input(), call.input().in(WORK));
        rank.repeat(Powers.doublings(rank.size()), round -> swap(rank, call, 1 << round));
    }

    private void swap(Rank rank, Invocation call, int width) {
        int me = rank.id();
        int peer = me ^ width;
        if (peer >= rank.size()) {
            return;
        }
        Slice total = call.output().in(WORK);
        Slice incoming = total.in(INCOMING);
        rank.exchange(peer, total, incoming);
        if (exclusive && width == Integer.lowestOneBit(me)) {
            rank.copy(incoming, call.output());
        } else if (peer < me) {
            rank.reduce(incoming, call.output());
        }
        rank.reduceInRankOrder(peer, incoming, total);
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
