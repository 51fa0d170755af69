package org.collsim.algorithm;

import java.util.function.IntConsumer;
import org.collsim.mpi.Members;
import org.jspecify.annotations.Nullable;

/** A {@link Rank#repeat} that waits in a {@link StepBuffer}, or is under way there. */
final class Loop {
    final int rounds;
    final IntConsumer body;
    final int tag;
    final @Nullable Members members;
    int round;

    /** Where its rounds are recorded, and where to go on after the last. */
    int base;

    int resumeAt;

    @Nullable
    Loop outer;

    /** The next loop recorded by the same round. */
    @Nullable
    Loop following;

    Loop(int rounds, IntConsumer body, int tag, @Nullable Members members) {
        this.rounds = rounds;
        this.body = body;
        this.tag = tag;
        this.members = members;
    }
}
