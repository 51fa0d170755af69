package org.collsim.sim.verify;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adjacent bytes with one history, and through {@link #next} the bytes after them. A gigabyte costs what a byte does. */
final class Run {
    final long bytes;

    /** Of the first byte: for raw data its address among all inputs, for a reduction its offset in the vector. */
    final long origin;

    final Contributors contributors;

    @Nullable
    Run next;

    Run(long bytes, long origin, Contributors contributors) {
        this.bytes = bytes;
        this.origin = origin;
        this.contributors = contributors;
    }

    /** Builds a list of runs from first to last. */
    static final class Chain {
        private @Nullable Run first;
        private @Nullable Run last;

        void add(long bytes, long origin, Contributors contributors) {
            Run run = new Run(bytes, origin, contributors);
            if (last == null) {
                first = run;
            } else {
                last.next = run;
            }
            last = run;
        }

        /** Null if there are no bytes. */
        @Nullable
        Run first() {
            return first;
        }
    }

    /** A place in a list of runs. */
    static final class Cursor {
        private @Nullable Run run;
        private long used;

        Cursor(@Nullable Run first) {
            run = first;
        }

        /** The bytes left in the current run; 0 at the end. */
        long available() {
            return run == null ? 0 : run.bytes - used;
        }

        long origin() {
            return Objects.requireNonNull(run).origin + used;
        }

        Contributors contributors() {
            return Objects.requireNonNull(run).contributors;
        }

        /** Moves on by no more than is available. */
        void skip(long bytes) {
            used += bytes;
            if (run != null && used == run.bytes) {
                run = run.next;
                used = 0;
            }
        }
    }
}
