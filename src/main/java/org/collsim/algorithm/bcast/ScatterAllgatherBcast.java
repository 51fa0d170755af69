package org.collsim.algorithm.bcast;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;

import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.pattern.Doubling;
import org.collsim.algorithm.pattern.Powers;
import org.collsim.algorithm.pattern.Ring;
import org.collsim.algorithm.pattern.Tree;
import org.collsim.release.trait.MessageTrait;

/**
 * Bcast 8, {@code scatter_allgather}, and 9, {@code scatter_allgather_ring}: a binomial scatter gives each rank one
 * block, and an allgather by recursive doubling or a ring gives it the rest. Receives are mostly posted up to the end of
 * the message. Models {@code bcast_intra_scatter_allgather} and its {@code _ring}.
 */
public record ScatterAllgatherBcast(boolean byRing) implements Algorithm {
    @Override
    public void run(Rank rank, Invocation call) {
        if (call.typeBytes() == 0) {
            return;
        }
        Blocks blocks = Blocks.atMost((call.count() - 1) / rank.size() + 1, call.count(), call.typeBytes());
        scatter(rank, call.root(), blocks);
        if (byRing) {
            Ring.allgather(rank, blocks, rank.behind(call.root()));
        } else {
            rank.repeat(Powers.doublings(rank.size()), round -> swapGroups(rank, call, blocks, 1 << round));
        }
    }

    private static void scatter(Rank rank, int root, Blocks blocks) {
        int place = rank.behind(root);
        Tree tree = Tree.inOrderBinomial(rank, root);
        if (!tree.isRoot() && place < blocks.number()) {
            rank.recv(tree.parent(), blocks.slice(RECEIVE, place, rank.size()));
        }
        rank.repeat(tree.children(), turn -> {
            int index = tree.children() - 1 - turn;
            int child = place + (1 << index);
            if (child < blocks.number()) {
                rank.send(tree.child(index), blocks.slice(RECEIVE, child, child + (1 << index)));
            }
        });
    }

    private static void swapGroups(Rank rank, Invocation call, Blocks blocks, int width) {
        int root = call.root();
        int size = rank.size();
        int place = rank.behind(root);
        int own = Doubling.groupStart(place, width);
        int other = own ^ width;
        if ((place ^ width) < size) {
            rank.exchange(
                    ((place ^ width) + root) % size,
                    blocks.slice(RECEIVE, own, own + width),
                    blocks.slice(RECEIVE, other, size));
        }
        Slice arrived = blocks.slice(RECEIVE, other, other + width);
        // Where the remainder is negative nothing arrives, so 0 stands for it.
        long skippedBytes = call.has(MessageTrait.BCAST_RELAY_POSTS_REMAINDER) ? arrived.offset() : 0;
        Doubling.relay(rank, root, width, arrived, arrived.withBytes(blocks.offset(size) - skippedBytes));
    }

    @Override
    public long messages(Invocation call) {
        return call.size() - 1 + (byRing ? Ring.messages(call.size()) : Doubling.messages(call.size()));
    }
}
