package org.collsim.mpi;

import java.util.Arrays;

/** The ranks of a sub-communicator, ascending, as ranks of the communicator that it was split from. */
public sealed interface Members {
    int size();

    int rankAt(int index);

    /** A rank's place here; negative if it is not a member. */
    int indexOf(int rank);

    /** Evenly spaced ranks. */
    record Strided(int first, int stride, int size) implements Members {
        @Override
        public int rankAt(int index) {
            return first + index * stride;
        }

        @Override
        public int indexOf(int rank) {
            int index = stride == 1 ? rank - first : (rank - first) / stride;
            return rank >= first && index < size && rankAt(index) == rank ? index : -1;
        }
    }

    /** A stretch of an array of ranks. */
    final class Listed implements Members {
        private final int[] ranks;
        private final int from;
        private final int to;

        Listed(int[] ranks, int from, int to) {
            this.ranks = ranks;
            this.from = from;
            this.to = to;
        }

        @Override
        public int size() {
            return to - from;
        }

        @Override
        public int rankAt(int index) {
            return ranks[from + index];
        }

        @Override
        public int indexOf(int rank) {
            int at = Arrays.binarySearch(ranks, from, to, rank);
            return at < 0 ? -1 : at - from;
        }
    }
}
