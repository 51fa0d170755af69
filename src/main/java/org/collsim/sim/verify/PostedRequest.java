package org.collsim.sim.verify;

import org.collsim.algorithm.Program.Data;
import org.jspecify.annotations.Nullable;

/** A send or a receive, from when it is posted until its rank has waited for it. */
final class PostedRequest {
    final RunningRank owner;
    final int group;
    final int peer;
    final long bytes;

    /** Where a receive puts its data; null for a send. */
    final @Nullable Data target;

    /** What a send carries, and then what a receive has got: packed {@link Runs}. */
    long @Nullable [] content;

    /** What it carries in a barrier instead. */
    @Nullable
    Contributors heardFrom;

    /** Those that are waited for with it. */
    RunningRank.@Nullable Requests among;

    /** Of the message. */
    int round;

    /** Whether the rank is still waiting for this request to meet its partner. An eager send never is. */
    boolean pending;

    /** The next receive of the group that has its data. */
    @Nullable
    PostedRequest nextArrived;

    PostedRequest(RunningRank owner, int group, int peer, long bytes, @Nullable Data target) {
        this.owner = owner;
        this.group = group;
        this.peer = peer;
        this.bytes = bytes;
        this.target = target;
    }
}
