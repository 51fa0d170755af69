package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.sim.verify.Verifier.Observer;

/** A run's messages by round. It keeps the first rounds, and of each the lowest senders, so it fits a run of any size. */
public final class Rounds implements Observer {
    /** One message. */
    public record Message(int source, int dest, long bytes) {}

    /** The messages of one round. */
    public static final class Round {
        private final List<Message> listed = new ArrayList<>();
        private final LongSummaryStatistics sizes = new LongSummaryStatistics();

        private Round() {}

        /** By sender, and then in its program order. */
        public List<Message> listed() {
            return Collections.unmodifiableList(listed);
        }

        public long messages() {
            return sizes.getCount();
        }

        public long smallestBytes() {
            return sizes.getMin();
        }

        public long largestBytes() {
            return sizes.getMax();
        }
    }

    private final int maxRounds;
    private final int maxListed;
    private final List<Round> kept = new ArrayList<>();
    private int count;

    public Rounds(int maxRounds, int maxListed) {
        this.maxRounds = maxRounds;
        this.maxListed = maxListed;
    }

    @Override
    public void posted(int rank, StepKind kind, int peer, long bytes, int round) {
        if (kind != StepKind.SEND && kind != StepKind.ISEND) {
            return;
        }
        count = Math.max(count, round);
        if (round > maxRounds) {
            return;
        }
        while (kept.size() < round) {
            kept.add(new Round());
        }
        Round into = kept.get(round - 1);
        into.sizes.accept(bytes);
        int place = into.listed.size();
        while (place > 0 && into.listed.get(place - 1).source() > rank) {
            place--;
        }
        if (place < maxListed) {
            into.listed.add(place, new Message(rank, peer, bytes));
        }
        if (into.listed.size() > maxListed) {
            into.listed.remove(maxListed);
        }
    }

    /** How many rounds the run has. */
    public int count() {
        return count;
    }

    /** The first rounds, in order. */
    public List<Round> kept() {
        return Collections.unmodifiableList(kept);
    }
}
