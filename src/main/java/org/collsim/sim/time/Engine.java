package org.collsim.sim.time;

import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Step;
import org.collsim.mpi.Outcome;
import org.collsim.sim.machine.Machine;
import org.jspecify.annotations.Nullable;

/**
 * One run of all ranks' programs. Open MPI has no progress thread, so a rank takes messages in only while it waits, in
 * the order they arrived. Nothing can therefore affect a rank between two waits: it runs from one to the next at once,
 * and the only events are those of messages, which are handled in order of time, and at equal times as they were queued.
 */
final class Engine {
    private static final int MESSAGES_PER_REPORT = 1 << 20;

    /** What a rank waits for: one of its groups, or this. */
    private static final int ANY_REQUEST = Program.GROUPS;

    private final Machine.Skew skew;
    private final IntFunction<Program> programOf;
    private final LongConsumer progress;
    private final EventQueue events = new EventQueue();
    private final Pml pml;

    /** Null once a rank has returned. */
    private final @Nullable Program[] programs;

    private final byte[] awaitedGroup;
    private final int[] allowedPending;
    private int returned;
    private long messages;
    private long bytes;
    private Outcome outcome = Outcome.OK;

    /** {@code progress} is told now and then how many more messages have been sent. */
    Engine(
            Machine machine,
            int size,
            IntFunction<Program> programOf,
            Activity.@Nullable Observer observer,
            LongConsumer progress) {
        this.programOf = programOf;
        this.progress = progress;
        skew = machine.skew();
        pml = new Pml(machine, size, events, observer);
        programs = new Program[size];
        awaitedGroup = new byte[size];
        allowedPending = new int[size];
    }

    Prediction run() {
        for (int rank = 0; rank < programs.length; rank++) {
            start(rank);
        }
        while (outcome == Outcome.OK && events.next()) {
            int rank = pml.progress(events.first(), events.second());
            if (rank >= 0) {
                resume(rank);
            }
        }
        progress.accept(messages % MESSAGES_PER_REPORT);
        return result();
    }

    private void start(int rank) {
        Program program = programOf.apply(rank);
        programs[rank] = program;
        pml.enter(rank, skew.startNanos(rank));
        runUntilBlocked(rank, program);
    }

    private void resume(int rank) {
        Program program = programs[rank];
        if (program != null && mayGoOn(rank, program, awaitedGroup[rank], allowedPending[rank])) {
            runUntilBlocked(rank, program);
        }
    }

    private void runUntilBlocked(int rank, Program program) {
        while (true) {
            Step step = program.next();
            switch (step) {
                case SEND, ISEND -> send(rank, program);
                case RECV, IRECV -> pml.receive(rank, program.peer(), program.tag(), program.bytes(), program.group());
                case COPY -> pml.copy(rank, program.bytes());
                case REDUCE -> pml.reduce(rank, program.bytes());
                case WAIT, WAIT_ANY, ENTER, LEAVE -> {}
                case FAIL, DONE -> {
                    stop(rank, step == Step.FAIL ? program.failure() : Outcome.OK);
                    return;
                }
            }
            if (step == Step.SEND || step == Step.RECV || step == Step.WAIT || step == Step.WAIT_ANY) {
                int group = step == Step.WAIT_ANY ? ANY_REQUEST : program.group();
                int allowed = step == Step.WAIT ? program.allowedPending() : 0;
                if (!mayGoOn(rank, program, group, allowed)) {
                    awaitedGroup[rank] = (byte) group;
                    allowedPending[rank] = allowed;
                    return;
                }
            }
        }
    }

    private boolean mayGoOn(int rank, Program program, int group, int allowed) {
        return group == ANY_REQUEST
                ? program.wake(pml.pending(rank, 0), pml.pending(rank, 1))
                : pml.pending(rank, group) <= allowed;
    }

    private void send(int rank, Program program) {
        long size = program.bytes();
        pml.send(rank, program.peer(), program.tag(), size, program.group(), program.synchronous());
        bytes += size;
        if (bytes < 0) {
            throw new LimitException("the messages pass the limit of 2^63 bytes in all");
        }
        if (++messages % MESSAGES_PER_REPORT == 0) {
            progress.accept(MESSAGES_PER_REPORT);
        }
    }

    private void stop(int rank, Outcome how) {
        programs[rank] = null;
        returned++;
        if (outcome == Outcome.OK) {
            outcome = how;
        }
    }

    private Prediction result() {
        long slowest = 0;
        double sum = 0;
        for (int rank = 0; rank < programs.length; rank++) {
            long nanos = pml.clock(rank) - skew.startNanos(rank);
            slowest = Math.max(slowest, nanos);
            sum += (double) nanos;
        }
        Outcome end = outcome;
        if (pml.truncated()) {
            end = Outcome.MPI_ERR_TRUNCATE;
        } else if (end == Outcome.OK && returned < programs.length) {
            end = Outcome.HANG;
        }
        return new Prediction(end, slowest, Math.round(sum / programs.length), messages, bytes).withOutcome(end);
    }
}
