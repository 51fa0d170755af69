package org.collsim.sim.time;

import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.StepKind;
import org.collsim.algorithm.Tag;
import org.collsim.mpi.Layout;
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

    /** What a rank waits for: one of its groups, or one of these. */
    private static final int ANY_REQUEST = Program.GROUPS;

    private static final int ALL_STARTED = Program.GROUPS + 1;

    private final Machine.Skew skew;
    private final IntFunction<Program> programOf;
    private final LongConsumer progress;
    private final EventQueue events = new EventQueue();
    private final Pml pml;
    private final RankState[] ranks;
    private int returned;
    private long messages;
    private long bytes;
    private Outcome outcome = Outcome.OK;

    /** {@code progress} is told now and then how many more messages have been sent. */
    Engine(
            Machine machine,
            Layout layout,
            int size,
            IntFunction<Program> programOf,
            Activity.@Nullable Listener observer,
            LongConsumer progress) {
        this.programOf = programOf;
        this.progress = progress;
        skew = machine.skew();
        ranks = RankState.place(layout, size);
        pml = new Pml(machine, ranks, events, observer);
    }

    Prediction run() {
        for (RankState rank : ranks) {
            Program program = programOf.apply(rank.id);
            rank.program = program;
            pml.enter(rank, skew.startNanos(rank.id));
            runUntilBlocked(rank, program);
        }
        while (outcome == Outcome.OK && events.next()) {
            handleEvent();
        }
        progress.accept(messages % MESSAGES_PER_REPORT);
        return result();
    }

    private void handleEvent() {
        RankState rank = pml.progress(events.first(), events.second());
        if (rank != null && rank.started != null) {
            advance(rank, rank.started);
        }
        Program program = rank == null ? null : rank.program;
        if (rank != null && program != null && mayGoOn(rank, program, rank.awaitedGroup, rank.allowedPending)) {
            runUntilBlocked(rank, program);
        }
    }

    private void runUntilBlocked(RankState rank, Program program) {
        boolean running = true;
        while (running) {
            StepKind step = program.next();
            if (step == StepKind.SEND || step == StepKind.ISEND) {
                send(rank, program);
                running = step == StepKind.ISEND || await(rank, program, Program.BLOCKING, 0);
            } else if (step == StepKind.RECV || step == StepKind.IRECV) {
                pml.receive(rank, program.peer(), program.tag(), program.bytes(), program.group());
                running = step == StepKind.IRECV || await(rank, program, Program.BLOCKING, 0);
            } else if (step == StepKind.WAIT) {
                running = await(rank, program, program.group(), program.allowedPending());
            } else if (step == StepKind.WAIT_ANY) {
                running = await(rank, program, ANY_REQUEST, 0);
            } else if (step == StepKind.REDUCE) {
                pml.reduce(rank, program.bytes());
            } else if (step == StepKind.COPY) {
                pml.copy(rank, program.bytes());
            } else if (step == StepKind.START) {
                start(rank, program);
            } else if (step == StepKind.WAIT_STARTED) {
                running = await(rank, program, ALL_STARTED, 0);
            } else if (step == StepKind.DONE || step == StepKind.FAIL) {
                Outcome end = step == StepKind.FAIL ? program.failure() : Outcome.OK;
                running = end.isError() && program.abandon() > 0;
                if (!running) {
                    stop(rank, end);
                }
            }
        }
    }

    private void start(RankState rank, Program program) {
        Started started = rank.started == null ? new Started() : rank.started;
        rank.started = started;
        started.programs[program.tag() - Tag.STARTED] = program.started();
        advance(rank, started);
    }

    /** Takes each non-blocking call whose round is complete into its next round, as libnbc does whenever a rank polls. */
    private void advance(RankState rank, Started started) {
        for (int slot = 0; slot < Started.SLOTS; slot++) {
            Program program = started.programs[slot];
            boolean running = started.pending[slot] == 0;
            while (running && program != null) {
                StepKind step = program.next();
                switch (step) {
                    case SEND, ISEND -> send(rank, program);
                    case RECV, IRECV ->
                        pml.receive(rank, program.peer(), program.tag(), program.bytes(), program.group());
                    case REDUCE -> pml.reduce(rank, program.bytes());
                    case COPY -> pml.copy(rank, program.bytes());
                    case WAIT -> running = started.pending[slot] == 0;
                    default -> {
                        started.programs[slot] = null;
                        running = false;
                    }
                }
            }
        }
    }

    private static boolean await(RankState rank, Program program, int group, int allowed) {
        if (mayGoOn(rank, program, group, allowed)) {
            return true;
        }
        rank.awaitedGroup = group;
        rank.allowedPending = allowed;
        return false;
    }

    private static boolean mayGoOn(RankState rank, Program program, int group, int allowed) {
        if (group < Program.GROUPS) {
            return rank.pending(group) <= allowed;
        }
        return group == ANY_REQUEST
                ? program.wake(rank.pending(0), rank.pending(1))
                : rank.started == null || rank.started.areDone();
    }

    private void send(RankState rank, Program program) {
        long size = program.bytes();
        pml.send(rank, program.peer(), program.tag(), size, program.group(), program.synchronous());
        bytes += size;
        if (bytes < 0) {
            throw new LimitException("the messages pass the limit of 2^63 bytes in all");
        }
        if ((++messages & (MESSAGES_PER_REPORT - 1)) == 0) {
            progress.accept(MESSAGES_PER_REPORT);
        }
    }

    private void stop(RankState rank, Outcome how) {
        rank.program = null;
        returned++;
        if (outcome == Outcome.OK) {
            outcome = how;
        }
    }

    private Prediction result() {
        long slowest = 0;
        double sum = 0;
        for (RankState rank : ranks) {
            long nanos = rank.clock - skew.startNanos(rank.id);
            slowest = Math.max(slowest, nanos);
            sum += (double) nanos;
        }
        Outcome end = outcome;
        if (pml.truncated()) {
            end = Outcome.MPI_ERR_TRUNCATE;
        } else if (end == Outcome.OK && returned < ranks.length) {
            end = Outcome.HANG;
        }
        return new Prediction(end, slowest, Math.round(sum / ranks.length), messages, bytes).withOutcome(end);
    }
}
