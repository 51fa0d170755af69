package org.collsim.sim.engine;

import org.collsim.mpi.Layout.Members;

/** A node's ranks, and when each resource that they share is next free. */
final class Node {
    private static final long[] NO_QUEUES = {};

    final int id;
    long nicOut;
    long nicIn;
    long memory;

    /** The non-blocking sends to other nodes that its ranks have posted and not yet waited for. */
    long flows;

    /** How many of its ranks have not been {@linkplain Ranks#retire retired}. */
    int remaining;

    private final Members ranks;
    private long[] queues = NO_QUEUES;

    Node(int id, Members ranks) {
        this.id = id;
        this.ranks = ranks;
        remaining = ranks.size();
    }

    /** A rank's place here, or negative. Worked out, because looking at that rank's state would be a cache miss. */
    int placeOf(int rank) {
        return ranks.indexOf(rank);
    }

    /** Books a turn on the queue through which the rank at that place receives from this node, and returns its end. */
    long enqueue(int place, long now, long nanos) {
        if (queues.length == 0) {
            queues = new long[ranks.size()];
        }
        queues[place] = Math.max(now, queues[place]) + nanos;
        return queues[place];
    }
}
