package org.collsim.algorithm.pattern;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;

import org.collsim.algorithm.Group;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/** Passing a vector along a {@link Tree} in one piece, as basic and libnbc do. */
public final class WholeVector {
    private WholeVector() {}

    /** Receives from the parent, and sends to all children at once. */
    public static void bcast(Rank rank, Tree tree, Slice vector) {
        if (!tree.isRoot()) {
            rank.recv(tree.parent(), vector);
        }
        rank.repeat(tree.children(), index -> rank.isend(tree.child(index), vector, Group.FIRST));
        rank.await(Group.FIRST);
    }

    /**
     * Puts each child's vector in turn behind the rank's own. Returns where the result is: in {@code partial}, which may
     * be the operand itself, or for a leaf in the operand.
     */
    public static Slice reduceChildren(Rank rank, Tree tree, Slice operand, Slice partial) {
        rank.repeat(tree.children(), index -> {
            if (index == 0 && !partial.equals(operand)) {
                rank.recv(tree.child(index), partial);
                rank.reduce(operand, partial);
            } else {
                rank.recv(tree.child(index), partial.in(INCOMING));
                rank.reduceBehind(partial.in(INCOMING), partial);
            }
        });
        return tree.isLeaf() ? operand : partial;
    }
}
