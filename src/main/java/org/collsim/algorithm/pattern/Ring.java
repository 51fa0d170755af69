package org.collsim.algorithm.pattern;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import java.util.function.IntFunction;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;

/** The two passes around a ring: one that reduces each block, and one that hands each block to all. */
public final class Ring {
    private Ring() {}

    /** The rank starts with the block of that number, and in the end has them all. */
    public static void allgather(Rank rank, Blocks blocks, int ownBlock) {
        allgather(rank, blocks, ownBlock, 0);
    }

    /** As above, but every receive is posted for at least so many bytes. */
    public static void allgather(Rank rank, Blocks blocks, int ownBlock, long postedBytes) {
        rank.repeatAlike(rank.size() - 1, blocks.areEqual(rank.size()) ? 0 : rank.size(), round -> {
            Slice newest = blocks.slice(RECEIVE, back(ownBlock, round, rank.size()));
            Slice awaited = blocks.slice(RECEIVE, back(ownBlock, round + 1, rank.size()));
            rank.sendRecv(
                    rank.ahead(1), newest, rank.behind(1), awaited.withBytes(Math.max(postedBytes, awaited.bytes())));
        });
    }

    /**
     * Each block goes round once and collects every rank's part. The rank sends {@code firstBlock} on its way, and ends
     * with the result for the block after it. The next receive is always posted before the last is waited for.
     */
    public static void reduceScatter(Rank rank, IntFunction<Slice> block, int firstBlock, long postedBytes) {
        rank.repeat(rank.size(), round -> {
            boolean goesOn = round < rank.size() - 1;
            Slice partial = block.apply(back(firstBlock, round, rank.size()));
            if (goesOn) {
                rank.irecv(rank.behind(1), Buffer.alternating(round).first(postedBytes), Group.alternating(round));
            }
            if (round > 0) {
                rank.await(Group.alternating(round - 1));
                rank.reduce(Buffer.alternating(round - 1).first(partial.bytes()), partial);
            }
            if (goesOn) {
                rank.send(rank.ahead(1), partial);
            }
        });
    }

    /** The messages of one pass. */
    public static long messages(int size) {
        return size * (size - 1L);
    }

    private static int back(int block, int distance, int size) {
        return block < distance ? block - distance + size : block - distance;
    }
}
