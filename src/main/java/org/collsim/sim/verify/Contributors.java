package org.collsim.sim.verify;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The ranks whose data a reduction has combined, as runs of consecutive ranks. A correct result is a single run. For an
 * operation that commutes the runs are sorted; otherwise they stand in the order they were combined.
 */
final class Contributors {
    /** A sequence with a break never becomes a single run again, so a few runs are enough to describe it. */
    private static final int DESCRIBED_RUNS = 8;

    /** First and last rank of each run. */
    private final int[] runs;

    private Contributors(int[] runs) {
        this.runs = runs;
    }

    static Contributors ranks(int first, int last) {
        return new Contributors(new int[] {first, last});
    }

    boolean isOneRun() {
        return runs.length == 2;
    }

    int first() {
        return runs[0];
    }

    int last() {
        return runs[runs.length - 1];
    }

    /** These and then those. */
    Contributors then(Contributors back) {
        int[] joined = Arrays.copyOf(runs, runs.length + back.runs.length);
        int length = runs.length;
        for (int i = 0; i < back.runs.length && length <= 2 * DESCRIBED_RUNS; i += 2) {
            length = add(joined, length, back.runs[i], back.runs[i + 1], false);
        }
        return new Contributors(length == joined.length ? joined : Arrays.copyOf(joined, length));
    }

    /** These and those in any order; a rank in both counts twice. */
    Contributors plus(Contributors other) {
        return merge(other, false);
    }

    /** These and those, each rank once. */
    Contributors union(Contributors other) {
        return merge(other, true);
    }

    private Contributors merge(Contributors other, boolean absorbsRepeats) {
        int[] merged = new int[runs.length + other.runs.length];
        int length = 0;
        for (int i = 0, j = 0; i < runs.length || j < other.runs.length; ) {
            if (j == other.runs.length || (i < runs.length && runs[i] <= other.runs[j])) {
                length = add(merged, length, runs[i], runs[i + 1], absorbsRepeats);
                i += 2;
            } else {
                length = add(merged, length, other.runs[j], other.runs[j + 1], absorbsRepeats);
                j += 2;
            }
        }
        return new Contributors(length == merged.length ? merged : Arrays.copyOf(merged, length));
    }

    private static int add(int[] runs, int length, int first, int last, boolean absorbsRepeats) {
        if (length > 0 && (first == runs[length - 1] + 1 || (absorbsRepeats && first <= runs[length - 1]))) {
            runs[length - 1] = Math.max(runs[length - 1], last);
            return length;
        }
        runs[length] = first;
        runs[length + 1] = last;
        return length + 2;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Contributors that && Arrays.equals(runs, that.runs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(runs);
    }

    /** Such as {@code ranks 1-3, 0}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", runs.length == 2 && runs[0] == runs[1] ? "rank " : "ranks ", "");
        for (int i = 0; i < runs.length; i += 2) {
            if (i == 2 * DESCRIBED_RUNS) {
                return text.add("...").toString();
            }
            text.add(runs[i] == runs[i + 1] ? "" + runs[i] : runs[i] + "-" + runs[i + 1]);
        }
        return text.toString();
    }
}
