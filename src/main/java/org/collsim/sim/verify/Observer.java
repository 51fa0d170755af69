package org.collsim.sim.verify;

import org.collsim.algorithm.StepKind;

/** Is told of every send and receive that a rank posts, in that rank's program order. */
public interface Observer {
    Observer NONE = (rank, kind, peer, bytes, round) -> {};

    /**
     * @param peer a rank, or {@link org.collsim.algorithm.Program#ANY_SOURCE}
     * @param round 1 more than the last round of any message that the rank has waited for
     */
    void posted(int rank, StepKind kind, int peer, long bytes, int round);
}
