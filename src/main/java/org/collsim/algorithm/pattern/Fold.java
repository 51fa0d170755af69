package org.collsim.algorithm.pattern;

import static org.collsim.algorithm.Slice.Buffer.WORK;

import org.collsim.algorithm.Blocks;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Slice;

/**
 * Brings any number of ranks down to a power of two: the first ranks pair up, and each pair acts as one member.
 *
 * <pre>
 * rank    0 1 2 3 4 5
 * member  0 0 1 1 2 3
 * </pre>
 */
public record Fold(int members, int pairs) {
    public static Fold of(int size) {
        int members = Integer.highestOneBit(size);
        return new Fold(members, size - members);
    }

    /** The rounds in which every member meets the one that differs from it in one bit. */
    public int rounds() {
        return Integer.numberOfTrailingZeros(members);
    }

    public boolean isPaired(int rank) {
        return rank < 2 * pairs;
    }

    public int member(int rank) {
        return isPaired(rank) ? rank / 2 : rank - pairs;
    }

    /** A member's first rank; for the member after the last, the number of ranks. */
    public int lower(int member) {
        return member + Math.min(member, pairs);
    }

    /** A member's last rank. */
    public int upper(int member) {
        return lower(member + 1) - 1;
    }

    /** The blocks that belong to the ranks of so many members, in the work buffer. */
    public Slice blocksOf(Blocks blocks, int firstMember, int width) {
        return blocks.slice(WORK, lower(firstMember), lower(firstMember + width));
    }

    /** The lower rank of a pair hands its vector to the upper one. Returns whether this rank acts for its member. */
    public boolean reduceIntoUpper(Rank rank, Slice partial, Slice incoming) {
        int me = rank.id();
        if (isPaired(me) && me % 2 == 0) {
            rank.send(me + 1, partial);
            return false;
        }
        if (isPaired(me)) {
            rank.recv(me - 1, incoming);
            rank.reduce(incoming, partial);
        }
        return true;
    }

    /** The messages of all {@link #rounds()}. */
    public long exchanges() {
        return (long) members * rounds();
    }
}
