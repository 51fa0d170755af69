package org.collsim.estimate;

import java.util.List;
import java.util.TreeSet;
import org.collsim.io.InputException;

/** Lists of communicator sizes. */
public final class RankCounts {
    private static final int MAX_RANKS = 1 << 16;

    private RankCounts() {}

    /** Ascending and without repeats; a count too large to simulate a whole campaign on is an error. */
    public static List<Integer> checked(List<Integer> ranks) {
        for (int count : ranks) {
            if (count < 2 || count > MAX_RANKS) {
                throw new InputException("a rank count is from 2 to the limit of 65536, not " + count);
            }
        }
        return List.copyOf(new TreeSet<>(ranks));
    }

    /** The powers of two, the counts half-way between them, whole nodes in powers of two, and the largest itself. */
    public static List<Integer> upTo(int largest, int ranksPerNode) {
        TreeSet<Integer> counts = new TreeSet<>(checked(List.of(largest)));
        for (int power = 2; power < largest; power *= 2) {
            counts.addAll(List.of(power, power + power / 2));
        }
        for (long full = ranksPerNode; full >= 2 && full < largest; full *= 2) {
            counts.add((int) full);
        }
        return List.copyOf(counts.headSet(largest, true));
    }
}
