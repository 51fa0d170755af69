package org.collsim.algorithm.scan;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Scan 1 and exscan 1, {@code linear}: the prefix is handed from each rank to the next. The basic component runs the same.
 * Models {@code scan_intra_linear} and {@code exscan_intra_linear}.
 */
public record LinearScan(boolean exclusive) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (exclusive) {
            exscan(rank, call);
            return;
        }
        int me = rank.id();
        call.place(rank, call.input(), call.output());
        if (me > 0) {
            rank.recv(me - 1, call.output().in(INCOMING));
            rank.reduce(call.output().in(INCOMING), call.output());
        }
        if (me < rank.size() - 1) {
            rank.send(me + 1, call.output());
        }
    }

    private static void exscan(Rank rank, Invocation call) {
        int me = rank.id();
        if (me == 0) {
            rank.send(1, call.input());
        } else if (me == rank.size() - 1) {
            rank.recv(me - 1, call.output());
        } else {
            Slice prefix = call.input().in(WORK);
            rank.copy(call.input(), prefix);
            rank.recv(me - 1, call.output());
            rank.reduce(call.output(), prefix);
            rank.send(me + 1, prefix);
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
