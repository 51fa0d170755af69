package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Step;
import org.collsim.mpi.Outcome;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verdict;

/** A traced call in the probe's form: one tab-separated row for each rank. */
public final class TraceRows {
    /** What follows the columns of the case. */
    public static final String HEADER = ChoiceColumns.HEADER + "\toutcome\trank\trank_outcome\toperations";

    private TraceRows() {}

    /** The probe sets {@code MPI_ERRORS_RETURN}, and calls every rank hung that never got as far as the call. */
    public static void write(
            Writer out,
            String caseColumns,
            Execution execution,
            Verdict verdict,
            Transcript transcript,
            boolean started)
            throws IOException {
        Outcome outcome = verdict.outcomeIfErrorsReturn();
        StringBuilder row = new StringBuilder();
        for (int rank = 0; rank < execution.size(); rank++) {
            row.setLength(0);
            row.append(caseColumns)
                    .append('\t')
                    .append(ChoiceColumns.of(
                            execution.release(),
                            execution.prognosis().part(rank).selection()));
            row.append('\t')
                    .append(outcome)
                    .append('\t')
                    .append(rank)
                    .append('\t')
                    .append(started ? verdict.byRank().get(rank) : Outcome.HANG);
            char separator = '\t';
            for (Transcript.Post post : transcript.posts(rank)) {
                row.append(separator).append(kind(post.kind())).append(':');
                (post.peer() == Program.ANY_SOURCE ? row.append("any") : row.append(post.peer()))
                        .append(':')
                        .append(post.bytes());
                separator = ' ';
            }
            out.append(row.append(separator == '\t' ? "\t-\n" : "\n"));
        }
    }

    /** A call whose arguments MPI itself rejects on every rank. */
    public static void writeRejected(Writer out, String caseColumns, int ranks, String errorClass) throws IOException {
        for (int rank = 0; rank < ranks; rank++) {
            out.write(String.join(
                    "\t", caseColumns, ChoiceColumns.NONE, errorClass, Integer.toString(rank), errorClass, "-\n"));
        }
    }

    static String kind(Step step) {
        return switch (step) {
            case SEND -> "send";
            case ISEND -> "isend";
            case RECV -> "recv";
            case IRECV -> "irecv";
            default -> throw new IllegalArgumentException(step + " posts nothing");
        };
    }
}
