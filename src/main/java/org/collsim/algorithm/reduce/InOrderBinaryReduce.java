package org.collsim.algorithm.reduce;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SPARE;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.pattern.Tree;

/**
 * Reduce 6, {@code in-order_binary}: a tree that keeps rank order reduces to the last rank, which hands the result to the
 * root. Models {@code reduce_intra_in_order_binary}.
 */
public final class InOrderBinaryReduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int me = rank.id();
        int root = call.root();
        int last = rank.size() - 1;
        Tree tree = Tree.inOrderBinary(rank);
        if (call.inPlace() && me != last) {
            rank.copy(call.input(), call.input().in(SPARE)); // Open MPI works from a copy; only its cost matters
        }
        SegmentedReduction.run(rank, call, tree, call.inputBuffer(), me == root && me == last ? RECEIVE : WORK);
        if (me == root && me != last) {
            rank.recv(last, call.output());
        } else if (me == last && me != root) {
            rank.send(root, call.output().in(WORK));
        }
    }

    @Override
    public long messages(Invocation call) {
        return SegmentedReduction.messages(call) + 1;
    }
}
