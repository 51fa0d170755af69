package org.collsim.algorithm.alltoall;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Blocks.Indexed;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;

/**
 * Alltoall 3, {@code modified_bruck}: blocks are ordered by how far they must go, and round k forwards those whose
 * distance has bit k set, so log p messages carry half the data each. Models {@code alltoall_intra_bruck}.
 */
public final class BruckAlltoall implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        int size = rank.size();
        Blocks blocks = call.blocks();
        Slice byDistance = blocks.all(WORK);
        rank.copy(call.sendBlocks().around(SEND, rank.id(), size), byDistance);
        rank.repeat(Powers.doublings(size), round -> {
            int distance = 1 << round;
            Data forwarded = withBit(blocks, WORK, distance);
            Data arrived = withBit(blocks, RECEIVE, distance);
            rank.buildDatatype(size / 2);
            rank.sendRecv(rank.ahead(distance), forwarded, rank.behind(distance), arrived);
            rank.copy(arrived, forwarded);
        });
        rank.copy(byDistance, new Indexed(byDistance.bytes(), size, distance -> call.block(rank.behind(distance))));
    }

    private static Data withBit(Blocks blocks, Buffer buffer, int bit) {
        int size = blocks.number();
        int wholeRuns = size / (2 * bit);
        int lastRun = Math.max(0, size % (2 * bit) - bit);
        return new Indexed(
                blocks.offset(wholeRuns * bit + lastRun),
                wholeRuns + (lastRun > 0 ? 1 : 0),
                run -> blocks.slice(buffer, (2 * run + 1) * bit, Math.min(size, (2 * run + 2) * bit)));
    }

    @Override
    public long messages(Invocation call) {
        return Doubling.messages(call.size());
    }
}
