package org.collsim.algorithm.reduce;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Reduce 1, {@code linear}: the root takes the vectors from the last rank down, each in front of the rest, which keeps
 * rank order. Models {@code reduce_intra_basic_linear}.
 */
public final class LinearReduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        reduce(rank, call, call.root());
    }

    /** The algorithm itself, for those that run it without selection. */
    public static void reduce(Rank rank, Invocation call, int root) {
        Slice own = call.input();
        if (rank.id() != root) {
            rank.send(root, own);
            return;
        }
        int last = rank.size() - 1;
        Slice result = call.inPlace() ? own.in(WORK) : call.output();
        if (root == last) {
            rank.copy(own, result);
        } else {
            rank.recv(last, result);
        }
        rank.repeat(last, round -> {
            int peer = last - 1 - round;
            Slice operand = peer == root ? own : own.in(INCOMING);
            if (peer != root) {
                rank.recv(peer, operand);
            }
            rank.reduce(operand, result);
        });
        if (call.inPlace()) {
            rank.copy(result, call.output());
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
