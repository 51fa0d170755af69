package org.collsim.algorithm.pattern;

import java.util.function.IntFunction;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.mpi.Layout.Members;

/** Messages between one rank and each other member of a group. */
public final class Star {
    private Star() {}

    /** Posts a receive for each member that has data, starting after the given one and going round, and waits for all. */
    public static void collect(Rank rank, Members members, int own, IntFunction<Data> blockOf) {
        rank.repeat(members.size() - 1, step -> {
            int index = (own + step + 1) % members.size();
            Data block = blockOf.apply(index);
            if (block.bytes() > 0) {
                rank.irecv(members.rankAt(index), block, Group.FIRST);
            }
        });
        rank.await(Group.FIRST);
    }
}
