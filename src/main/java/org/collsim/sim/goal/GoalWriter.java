package org.collsim.sim.goal;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.io.InputException;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Nanos;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine.Compute;

/**
 * Writes what every rank does as a GOAL schedule. GOAL has no wait for any request, so that waits for the oldest, and
 * no synchronous send, so that is written as a plain one.
 */
public final class GoalWriter {
    /** About 5 GB of text. */
    private static final long MAX_MESSAGES = 35_000_000;

    private final Writer out;
    private final Compute compute;
    private final SentSizes sent;
    private final StringBuilder text = new StringBuilder();

    /** By group, the labels of the requests that have not been waited for, oldest first. */
    private final List<Deque<Long>> pending = new ArrayList<>();

    /** What the next operation needs to be done; and it always needs the previous one to have started. */
    private final List<Long> awaited = new ArrayList<>();

    private long label;

    private GoalWriter(Writer out, Compute compute, SentSizes sent) {
        this.sent = sent;
        this.out = out;
        this.compute = compute;
        for (int group = 0; group < Program.GROUPS; group++) {
            pending.add(new ArrayDeque<>());
        }
    }

    /** Copies and reductions become {@code calc} operations, at the given costs. */
    public static void write(Writer out, Execution execution, Compute compute) throws IOException {
        Simulator.requireWithin(MAX_MESSAGES, "a GOAL file", execution);
        SentSizes sent = new SentSizes(execution);
        out.write("num_ranks " + execution.size() + "\n");
        for (int rank = 0; rank < execution.size(); rank++) {
            out.write("\nrank " + rank + " {\n");
            new GoalWriter(out, compute, sent).steps(rank, execution.program(rank));
            out.write("}\n");
        }
    }

    private void steps(int rank, Program program) throws IOException {
        for (StepKind step = program.next(); step != StepKind.DONE; step = program.next()) {
            switch (step) {
                case SEND, ISEND -> message("send ", program.bytes(), "b to ", program);
                case RECV, IRECV -> message("recv ", sent.take(rank, program), "b from ", program);
                case COPY -> calculate(program.bytes() * compute.copyNanosPerByte());
                case REDUCE -> calculate(program.bytes() * compute.reduceNanosPerByte());
                case WAIT -> await(program.group(), program.allowedPending());
                case WAIT_ANY -> awaitAny(program);
                case FAIL ->
                    throw new InputException(
                            "the call has no schedule: it ends in " + program.failure() + " on rank " + rank);
                default -> {}
            }
            if (step == StepKind.SEND || step == StepKind.RECV) {
                await(program.group(), 0);
            }
        }
    }

    private void message(String verb, long bytes, String towards, Program program) throws IOException {
        begin().append(verb).append(bytes).append(towards).append(program.peer());
        text.append(" tag ").append(program.tag());
        end();
        pending.get(program.group()).add(label);
    }

    private void calculate(double nanos) throws IOException {
        begin().append("calc ").append(Nanos.of(nanos));
        end();
    }

    private void await(int group, int allowedPending) {
        while (pending.get(group).size() > allowedPending) {
            awaited.add(pending.get(group).remove());
        }
    }

    private void awaitAny(Program program) {
        Deque<Long> first = pending.getFirst();
        Deque<Long> second = pending.get(1);
        while (!program.wake(first.size(), second.size())) {
            boolean firstIsOlder = second.isEmpty() || (!first.isEmpty() && first.element() < second.element());
            awaited.add((firstIsOlder ? first : second).remove());
        }
    }

    private StringBuilder begin() {
        text.setLength(0);
        return text.append('l').append(++label).append(": ");
    }

    private void end() throws IOException {
        text.append('\n');
        if (label > 1 && !awaited.contains(label - 1)) {
            depend(" irequires l", label - 1);
        }
        for (long done : awaited) {
            depend(" requires l", done);
        }
        awaited.clear();
        out.append(text);
    }

    private void depend(String how, long on) {
        text.append('l').append(label).append(how).append(on).append('\n');
    }
}
