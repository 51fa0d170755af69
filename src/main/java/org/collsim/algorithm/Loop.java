package org.collsim.algorithm;

import java.util.function.IntConsumer;
import org.collsim.mpi.Layout.Members;
import org.jspecify.annotations.Nullable;

/** A {@link Rank#repeat} that waits in a {@link StepBuffer}, or is under way there. */
final class Loop {
    static final int WITHIN_CUT = -1;

    final int rounds;
    final IntConsumer body;
    final int tag;
    final @Nullable Members members;
    int round;

    /** The rounds that are {@linkplain Rank#repeatAlike alike} lie so far from both ends. */
    final int edge;

    /** Where the steps of such a round end while they are kept, else 0. */
    int keptEnd;

    /** How many rounds are left out of its middle, or {@link #WITHIN_CUT} if some are of a loop around it. */
    int skipped;

    /** Where its rounds are recorded, and where to go on after the last. */
    int base;

    int resumeAt;

    @Nullable
    Loop outer;

    /** The next loop recorded by the same round. */
    @Nullable
    Loop following;

    Loop(int rounds, int edge, IntConsumer body, int tag, @Nullable Members members) {
        this.rounds = rounds;
        this.edge = edge;
        this.body = body;
        this.tag = tag;
        this.members = members;
    }

    int nextRound() {
        if (skipped > 0 && round == (rounds - skipped) / 2) {
            round += skipped;
        }
        return round++;
    }
}
