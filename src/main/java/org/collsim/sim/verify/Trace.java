package org.collsim.sim.verify;

import java.util.Optional;
import org.collsim.sim.Execution;

/**
 * A call that was run message by message.
 *
 * @param transcript every rank's posts, if they were asked for
 */
public record Trace(Execution execution, Verdict verdict, Rounds rounds, Optional<Transcript> transcript) {
    private static final int FIRST_ROUNDS = 32;
    private static final int FIRST_OF_A_ROUND = 16;

    /** How much of the call is kept. */
    public enum Kept {
        /** The first messages of the first rounds, which takes little memory for any call. */
        FIRST_MESSAGES,
        /** The transcript alone. */
        POSTS,
        /** The transcript, and every message of every round. */
        EVERYTHING
    }

    public static Trace of(Execution execution, EagerLimits eagerLimits, Kept kept) {
        Rounds rounds = kept == Kept.EVERYTHING
                ? new Rounds(Integer.MAX_VALUE, Integer.MAX_VALUE)
                : new Rounds(FIRST_ROUNDS, FIRST_OF_A_ROUND);
        Transcript transcript = kept == Kept.FIRST_MESSAGES ? null : new Transcript(execution);
        Verdict verdict = Verifier.verify(execution, eagerLimits, transcript == null ? rounds : transcript);
        if (transcript != null && kept == Kept.EVERYTHING) {
            transcript.replay(rounds);
        }
        return new Trace(execution, verdict, rounds, Optional.ofNullable(transcript));
    }
}
