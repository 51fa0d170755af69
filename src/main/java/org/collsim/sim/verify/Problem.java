package org.collsim.sim.verify;

import static org.collsim.algorithm.Slice.Buffer.SEND;
import static org.collsim.mpi.Outcome.HANG;

import java.util.List;
import java.util.StringJoiner;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.io.text.Words;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree.CallFailure;

/** Why a call did not end well. {@code toString()} says it in one sentence, without the full stop. */
public sealed interface Problem {
    /** The rank on which it shows. */
    int rank();

    /** The first range of a rank's buffers that is not what MPI promises. */
    record WrongData(int rank, Buffer buffer, long offset, long bytes, String holds, String expected)
            implements Problem {
        static String range(long offset, long bytes) {
            return bytes == 1 ? "byte " + offset : "bytes " + offset + "-" + (offset + bytes - 1);
        }

        @Override
        public String toString() {
            return "rank " + rank + " ends with " + holds + " in " + range(offset, bytes) + " of its "
                    + (buffer == SEND ? "send" : "receive") + " buffer, instead of " + expected;
        }
    }

    /** A rank leaves a barrier that, for all it knows, others have not entered. */
    record EarlyExit(int rank, String heardFrom) implements Problem {
        @Override
        public String toString() {
            return "rank " + rank + " leaves the barrier having heard only from " + heardFrom;
        }
    }

    /** A message is longer than the receive that it meets. */
    record Truncation(int rank, int source, long postedBytes, long sentBytes) implements Problem {
        @Override
        public String toString() {
            return "rank " + rank + " posts a receive for " + Words.count(postedBytes, "byte") + ", and rank " + source
                    + " sends " + sentBytes;
        }
    }

    /** A fault that the catalogue knows, and that symbolic messages need not show. */
    record Foreseen(int rank, CallFailure failure) implements Problem {
        @Override
        public String toString() {
            return failure.account();
        }
    }

    /** A rank stops by itself: with an error class, a crash, or an endless loop. */
    record Stopped(int rank, Outcome outcome, String why) implements Problem {
        @Override
        public String toString() {
            return outcome == Outcome.UNKNOWN
                    ? why
                    : "rank " + rank
                            + (outcome.isError()
                                    ? " returns " + outcome
                                    : outcome == HANG ? " never returns" : " crashes")
                            + ": " + why;
        }
    }

    /**
     * Ranks that can never go on.
     *
     * @param waits each waits for the rank of the next; the last for the first if it is a cycle, and otherwise for a
     *     rank that has left the call
     */
    record Deadlock(List<Wait> waits, boolean cycle) implements Problem {
        private static final int SHOWN_WAITS = 8;

        @Override
        public int rank() {
            return waits.getFirst().rank();
        }

        @Override
        public String toString() {
            StringJoiner text = new StringJoiner("; ");
            for (int i = 0; i < waits.size(); i++) {
                if (i < SHOWN_WAITS - 1 || i == waits.size() - 1) {
                    text.add(waits.get(i).toString());
                } else if (i == SHOWN_WAITS - 1) {
                    text.add("and so on through " + Words.count(waits.size() - SHOWN_WAITS, "more rank"));
                }
            }
            boolean namesPeer = waits.getLast().peer() != Program.ANY_SOURCE;
            return text
                    + (cycle
                            ? ", which closes the cycle"
                            : namesPeer ? ", which has left the call" : ", and none sends");
        }
    }

    /** One link of a {@link Deadlock}. */
    record Wait(int rank, boolean sending, int peer, long bytes) {
        @Override
        public String toString() {
            return "rank " + rank + " waits to " + (sending ? "send " : "receive ") + Words.count(bytes, "byte")
                    + (sending ? " to " : " from ") + (peer == Program.ANY_SOURCE ? "any rank" : "rank " + peer);
        }
    }
}
