package org.collsim.algorithm.pattern;

import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank;

/** Recursive doubling on any number of ranks, without folding: a group of places swaps with the group beside it. */
public final class Doubling {
    private Doubling() {}

    /** The first place of the group of that width. */
    public static int groupStart(int place, int width) {
        return place & -width;
    }

    /** Whether the group beside this place's has any ranks, so that the place receives something in this round. */
    public static boolean hasNeighbours(int place, int width, int size) {
        return groupStart(place ^ width, width) < size;
    }

    /**
     * Where the group above is incomplete, the ranks that had a partner in it pass on what they got to those that had
     * none, halving the distance each time. Places count from the root.
     */
    public static void relay(Rank rank, int root, int width, Data received, Data posted) {
        int place = rank.behind(root);
        int served = rank.size() - groupStart(place, width) - width;
        if ((place & width) != 0 || served <= 0 || served >= width) {
            return;
        }
        rank.repeat(Integer.numberOfTrailingZeros(width), level -> {
            int distance = width >> (level + 1);
            int lower = place & (distance - 1);
            if (lower < served && lower + distance >= served) {
                if ((place & distance) == 0) {
                    rank.send(rank.ahead(distance), received);
                } else {
                    rank.recv(rank.behind(distance), posted);
                }
            }
        });
    }

    /** No rank receives twice in a round. */
    public static long messages(int size) {
        return (long) size * Powers.doublings(size);
    }
}
