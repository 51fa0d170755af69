package org.collsim.sim.engine;

import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.OK;

import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.mpi.Outcome;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.jspecify.annotations.Nullable;

/**
 * One run of all ranks' programs. Open MPI has no progress thread, so a rank takes messages in only while it waits, in
 * the order they arrived. Nothing can therefore affect a rank between two waits: it runs from one to the next at once,
 * and the only events are those of messages, which are handled in order of time, and at equal times as they were queued.
 */
final class Engine {
    /** Above so many ranks, those that only wait for their first message are not kept in memory meanwhile. */
    static final int MANY_RANKS = 1 << 20;

    static final String TOO_MANY_BYTES = "the messages pass the limit of 2^63 bytes in all";

    private static final int MESSAGES_PER_REPORT = 1 << 16;

    /** The state of more ranks is fetched from memory for several events at once. */
    private static final int CACHED_RANKS = 1 << 15;

    private static final int EVENTS_AHEAD = 64;

    /** How often the memory is looked at while the ranks start. */
    private static final int FORECASTS = 256;

    /** Hears how each rank gets on. */
    interface Watcher {
        Watcher NONE = new Watcher() {};

        /** It has come to the end of a loop of which rounds were left out. */
        default void cut(int rank, long clockNanos) {}

        /** It took so long, from its own entry to its own return. */
        default void returned(int rank, long nanos) {}
    }

    /** What a rank waits for: one of its groups, or one of these. */
    private static final int ANY_REQUEST = Program.GROUPS;

    private static final int ALL_STARTED = Program.GROUPS + 1;

    private final Machine.Skew skew;
    private final long callNanos;
    private final OneNode fold;
    /** The ranks that are simulated. */
    private final int size;

    private final boolean suspends;
    private final IntFunction<Program> programOf;
    private final LongConsumer progress;
    private final EventQueue events = new EventQueue();
    private final Ranks ranks;
    private final Pml pml;
    private final BitSet suspended = new BitSet();
    private Watcher watcher = Watcher.NONE;
    private final long[] upcoming = new long[EVENTS_AHEAD];

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private long touched;

    private int running;
    private int mostRunning;
    private int returned;
    private long slowestNanos;
    private double sumNanos;
    private long messages;
    private long bytes;
    private Outcome outcome = OK;

    /**
     * {@code progress} is told now and then how many more messages have been sent.
     *
     * @param suspends whether to save memory as for {@link #MANY_RANKS}, which changes no time
     */
    Engine(
            Machine machine,
            OneNode fold,
            boolean suspends,
            IntFunction<Program> programOf,
            Activity.@Nullable Listener observer,
            LongConsumer progress) {
        Heap.require(Heap.bytes(fold.size(), 0, 0, 0));
        this.fold = fold;
        size = fold.simulatedRanks();
        this.suspends = suspends;
        this.programOf = programOf;
        this.progress = progress;
        skew = machine.skew();
        callNanos = Nanos.of(machine.compute().callNanos());
        ranks = new Ranks(fold.layout(), fold.size(), suspends ? 0 : size);
        pml = new Pml(machine, fold, ranks, events, observer);
    }

    Prediction run(Watcher listener) {
        watcher = listener;
        return run();
    }

    Prediction run() {
        startAll();
        int ahead = 0;
        while (outcome == OK && events.next()) {
            if (size > CACHED_RANKS && size == fold.size() && --ahead < 0) {
                ahead = events.upcoming(upcoming);
                touched += ranks.touch(upcoming, ahead);
            }
            handle(events.first(), events.second());
        }
        progress.accept(messages % MESSAGES_PER_REPORT);
        Outcome end = outcome;
        // A stand-in may get another block than it expects.
        if (pml.truncated() && fold.copies() == 1) {
            end = MPI_ERR_TRUNCATE;
        } else if (end == OK && returned < size) {
            end = HANG;
        }
        if (bytes > Long.MAX_VALUE / fold.copies()) {
            throw new LimitException(TOO_MANY_BYTES);
        }
        return new Prediction(
                        end,
                        slowestNanos,
                        Math.round(sumNanos / size),
                        messages * fold.copies(),
                        bytes * fold.copies(),
                        fold.copies() > 1)
                .withOutcome(end);
    }

    /** After a run: whether every message met a receive, and every receive a message. */
    boolean matchedAll() {
        return pml.open() == 0;
    }

    /** What the first ranks take tells what all will, so a run that cannot fit is refused before it fills the heap. */
    private void startAll() {
        int stride = Math.max(size / FORECASTS, Long.SIZE);
        long held = heldBytes();
        long growth = 0;
        for (int from = 0; from < size; from += stride) {
            int to = Math.min(size, from + stride);
            for (int id = from; id < to; id++) {
                start(id);
            }
            long earlier = growth; // The lesser of two, as a root is not like the rest.
            growth = heldBytes() - held;
            held += growth;
            Heap.require(held + Math.min(earlier, growth) * ((size - to) / stride));
        }
    }

    private long heldBytes() {
        return Heap.bytes(size, ranks.slots(), mostRunning, pml.open());
    }

    private void start(int id) {
        long sent = messages;
        long memory = ranks.get(id).node.memory;
        RankState rank = enter(id);
        if (rank.program == null) {
            ranks.retire(rank);
        } else if (suspends
                && messages == sent
                && rank.node.memory == memory
                && rank.started == null
                && rank.clock == skew.startNanos(id) + callNanos) {
            running--;
            suspended.set(id);
            pml.withdraw(rank);
        }
    }

    private RankState enter(int id) {
        RankState rank = ranks.get(id);
        Program program = programOf.apply(id);
        rank.program = program;
        mostRunning = Math.max(mostRunning, ++running);
        pml.enter(rank, skew.startNanos(id));
        runUntilBlocked(rank, program);
        return rank;
    }

    /** The state of a rank that has none, because it was suspended, or has returned without this message. */
    private RankState revive(int id) {
        if (suspended.get(id)) {
            suspended.clear(id);
            return enter(id);
        }
        RankState rank = ranks.get(id);
        rank.underWay++; // It is not retired twice.
        return rank;
    }

    private void handle(long queued, long length) {
        long envelope = pml.leave(queued, length);
        if (envelope == Network.QUEUED) {
            return;
        }
        int id = fold.standIn(Pml.rankOf(envelope));
        RankState rank = ranks.find(id);
        if (rank == null) {
            rank = revive(id);
        }
        if (!pml.progress(rank, envelope, length)) {
            return;
        }
        if (rank.started != null) {
            advance(rank, rank.started);
        }
        Program program = rank.program;
        if (program != null && mayGoOn(rank, program, rank.awaitedGroup, rank.allowedPending)) {
            rank.endFlows();
            runUntilBlocked(rank, program);
        }
        if (rank.program == null) {
            ranks.retire(rank);
        }
    }

    private void runUntilBlocked(RankState rank, Program program) {
        while (true) {
            StepKind step = program.next();
            int group;
            int allowed = 0;
            if (step == StepKind.WAIT) {
                group = program.group();
                allowed = program.allowedPending();
            } else if (perform(rank, program, step)) {
                if (step != StepKind.SEND && step != StepKind.RECV) {
                    continue;
                }
                group = Program.BLOCKING;
            } else if (step == StepKind.WAIT_ANY || step == StepKind.WAIT_STARTED) {
                group = step == StepKind.WAIT_ANY ? ANY_REQUEST : ALL_STARTED;
            } else if (steer(rank, program, step)) {
                continue;
            } else {
                return;
            }
            if (!mayGoOn(rank, program, group, allowed)) {
                rank.awaitedGroup = group;
                rank.allowedPending = allowed;
                return;
            }
            rank.endFlows();
        }
    }

    /** Posts a request or does a piece of work; false for any other step. */
    private boolean perform(RankState rank, Program program, StepKind step) {
        switch (step) {
            case SEND, ISEND -> send(rank, program);
            case RECV, IRECV -> pml.receive(rank, program.peer(), program.tag(), program.bytes(), program.group());
            case REDUCE -> pml.reduce(rank, program.bytes());
            case COPY -> pml.copy(rank, program.bytes());
            case DATATYPE -> pml.buildDatatype(rank, program.bytes());
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Takes a step that takes no time; false if the rank stops there. */
    private boolean steer(RankState rank, Program program, StepKind step) {
        switch (step) {
            case START -> start(rank, program);
            case CUT -> watcher.cut(rank.id, rank.clock);
            case DONE, FAIL -> {
                Outcome end = step == StepKind.FAIL ? program.failure() : OK;
                if (!end.isError() || program.abandon() == 0) {
                    stop(rank, end);
                    return false;
                }
            }
            default -> {}
        }
        return true;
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
            boolean goesOn = started.pending[slot] == 0;
            while (goesOn && program != null) {
                StepKind step = program.next();
                if (step == StepKind.WAIT) {
                    goesOn = started.pending[slot] == 0;
                } else if (!perform(rank, program, step)) {
                    started.programs[slot] = null;
                    goesOn = false;
                }
            }
        }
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
        long length = program.bytes();
        pml.send(rank, program.peer(), program.tag(), length, program.group(), program.synchronous());
        bytes += length;
        if (bytes < 0) {
            throw new LimitException(TOO_MANY_BYTES);
        }
        if ((++messages & (MESSAGES_PER_REPORT - 1)) == 0) {
            progress.accept(MESSAGES_PER_REPORT);
            Heap.require(heldBytes());
        }
    }

    private void stop(RankState rank, Outcome how) {
        rank.program = null;
        rank.endFlows();
        running--;
        returned++;
        long nanos = rank.clock - skew.startNanos(rank.id);
        slowestNanos = Math.max(slowestNanos, nanos);
        sumNanos += (double) nanos;
        watcher.returned(rank.id, nanos);
        if (outcome == OK) {
            outcome = how;
        }
    }
}
