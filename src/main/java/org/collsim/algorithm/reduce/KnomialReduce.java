package org.collsim.algorithm.reduce;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.algorithm.pattern.TreeShape;

/**
 * Reduce 8, {@code knomial}: a rank receives whole vectors from all its children at once, and then reduces them. It
 * ignores its segment size and max requests. Models {@code reduce_intra_knomial}.
 */
public final class KnomialReduce implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        Tree tree = TreeShape.KNOMIAL.place(rank, call);
        Slice partial = call.input().in(WORK);
        rank.copy(call.input(), partial);
        rank.repeat(
                tree.children(),
                index -> rank.irecv(tree.child(index), call.blocks().slice(INCOMING, index), Group.FIRST));
        rank.await(Group.FIRST);
        rank.reduceEach(tree.children(), index -> call.blocks().slice(INCOMING, index), partial);
        if (tree.isRoot()) {
            rank.copy(partial, call.output());
        } else {
            rank.send(tree.parent(), partial);
        }
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1L;
    }
}
