package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Verifier.Observer;

/** Every send and receive of a run, kept by rank in program order. */
public final class Transcript implements Observer {
    /** Keeping a message takes about 70 bytes, and printing it more. */
    public static final long MAX_MESSAGES = 10_000_000;

    /** One operation; see {@link Observer#posted}. */
    public record Post(StepKind kind, int peer, long bytes, int round) {
        /** {@code send}, {@code isend}, {@code recv} or {@code irecv}. */
        public String kindName() {
            return Words.lowerCase(kind);
        }

        public boolean isSend() {
            return kind == StepKind.SEND || kind == StepKind.ISEND;
        }
    }

    private final List<List<Post>> byRank = new ArrayList<>();

    /** Throws {@link InputException} if the run has too many messages to keep. */
    public Transcript(Execution execution) {
        pastLimit(execution).ifPresent(refusal -> {
            throw new InputException(refusal);
        });
        for (int rank = 0; rank < execution.size(); rank++) {
            byRank.add(new ArrayList<>());
        }
    }

    /** Which limit a run with a transcript is past, if any. */
    public static Optional<String> pastLimit(Execution execution) {
        return execution.estimatedMessages() > MAX_MESSAGES
                ? Optional.of("about " + execution.estimatedMessages() + " messages are past the limit of "
                        + MAX_MESSAGES + " for listing each one")
                : Verifier.pastLimit(execution);
    }

    @Override
    public void posted(int rank, StepKind kind, int peer, long bytes, int round) {
        byRank.get(rank).add(new Post(kind, peer, bytes, round));
    }

    public List<Post> posts(int rank) {
        return Collections.unmodifiableList(byRank.get(rank));
    }

    /** Tells another observer of everything, rank by rank. */
    public void replay(Observer observer) {
        for (int rank = 0; rank < byRank.size(); rank++) {
            for (Post post : byRank.get(rank)) {
                observer.posted(rank, post.kind(), post.peer(), post.bytes(), post.round());
            }
        }
    }
}
