package org.collsim.check;

import org.collsim.io.text.Words;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;

/** How much a finding matters, worst first. */
public enum Severity {
    /** The file is dropped, misread or never consulted, or a common call aborts, hangs, crashes or is wrong. */
    ERROR,
    /** That happens only to a legal but rarer call, or a rule is dead or does not say what it seems to. */
    WARNING,
    NOTE;

    /**
     * How much it matters that a call fails. Common programs pass one count and contiguous datatype wherever MPI reads
     * them. Where it does not, they pass 0 or the same again, as {@code recorded/idioms.tsv} shows, but no null pointer.
     */
    public static Severity ofFailing(Call call) {
        long typeBytes = call.significant(call.root()).recvTypeBytes();
        for (int rank : call.distinctRanks()) {
            Arguments passed = call.arguments(rank);
            Arguments read = call.significant(rank);
            if (read.sendTypeBytes() != typeBytes
                    || read.recvTypeBytes() != typeBytes
                    || Math.min(passed.sendTypeBytes(), passed.recvTypeBytes()) == Arguments.NULL_POINTER) {
                return WARNING;
            }
        }
        return call.commutative() && call.isContiguous() ? ERROR : WARNING;
    }

    @Override
    public String toString() {
        return Words.lowerCase(this);
    }
}
