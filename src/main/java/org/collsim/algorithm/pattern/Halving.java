package org.collsim.algorithm.pattern;

import static org.collsim.algorithm.Slice.Buffer.INCOMING;

import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;

/**
 * The first half of Rabenseifner's algorithms: distances double while the vector halves, until each member of a {@link
 * Fold} holds one piece of the result. The lower rank acts for a pair.
 */
public record Halving(Fold fold, Buffer buffer, int count, long typeBytes) {
    /** Reduces the vectors in {@link #buffer}. Returns whether this rank acts for its member, and so has a piece. */
    public boolean reduceScatter(Rank rank) {
        int me = rank.id();
        if (fold.isPaired(me)) {
            halve(rank, me ^ 1, me, 0);
            Slice upperHalf = piece(1, 1);
            if (me % 2 == 1) {
                rank.send(me - 1, upperHalf);
                return false;
            }
            rank.recv(me + 1, upperHalf);
        }
        int member = fold.member(me);
        rank.repeat(fold.rounds(), round -> halve(rank, fold.lower(member ^ (1 << round)), member, round));
        return true;
    }

    private void halve(Rank rank, int peer, int member, int round) {
        Slice kept = piece(member, round + 1);
        rank.exchange(peer, piece(member ^ (1 << round), round + 1), kept.in(INCOMING));
        rank.reduce(kept.in(INCOMING), kept);
    }

    /** What a member is left with after so many rounds. A bit of 0 keeps the lower half, which may be the shorter. */
    public Slice piece(int member, int rounds) {
        int start = 0;
        int length = count;
        for (int round = 0; round < rounds; round++) {
            int keepsUpper = (member >> round) & 1;
            start += keepsUpper * (length >>> 1);
            length = (length + keepsUpper) >>> 1;
        }
        return buffer.slice(start * typeBytes, length * typeBytes);
    }

    public long messages() {
        return 3L * fold.pairs() + fold.exchanges();
    }
}
