package org.collsim.sim.goal;

import static org.collsim.sim.goal.Schedule.CALC;
import static org.collsim.sim.goal.Schedule.RECV;
import static org.collsim.sim.goal.Schedule.SEND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.collsim.sim.engine.Nanos;
import org.collsim.sim.goal.Agenda.Event;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.collsim.sim.match.Matcher;

/**
 * Times a schedule as LogGOPSim does, oddities included: a rendezvous has no handshake, an arrival takes the processor
 * whether or not a receive is posted, and bytes are counted from the second, so that an empty message is the cheapest.
 */
public final class LogGopsRun {
    private static final int MOST_STUCK_SHOWN = 10;

    /** A rank has a resource for each kind of operation; receives need none, so theirs serves arrivals. */
    private static final int ARRIVAL = RECV;

    private static final int RESOURCES = 3;

    private final Schedule schedule;
    private final LogGops model;
    private final Agenda agenda;
    private final Matcher matcher;
    private final long[] cpu;
    private final long[] tx;
    private final long[] rx;
    private final int[] awaited;
    private int[] freed = new int[16];
    private int freedCount;
    private long messages;

    private LogGopsRun(Schedule schedule, LogGops model) {
        this.schedule = schedule;
        this.model = model;
        agenda = new Agenda(RESOURCES * schedule.ranks());
        matcher = new Matcher(schedule.ranks());
        cpu = new long[schedule.ranks()];
        tx = new long[schedule.ranks()];
        rx = new long[schedule.ranks()];
        awaited = new int[schedule.size()];
    }

    /** Runs the schedule to its end, or to a deadlock. */
    public static GoalResult run(Schedule schedule, LogGops model) {
        return new LogGopsRun(schedule, model).run();
    }

    private GoalResult run() {
        for (int operation = 0; operation < awaited.length; operation++) {
            awaited[operation] = schedule.prerequisites(operation);
            if (awaited[operation] == 0) {
                free(operation);
            }
        }
        queueFreed();
        for (Event event = agenda.next(); event != null; event = agenda.next()) {
            handle(event);
            queueFreed();
        }
        return new GoalResult(Arrays.stream(cpu).boxed().toList(), messages, stuck());
    }

    private void handle(Event event) {
        int operation = event.operation();
        int kind = schedule.kind(operation);
        if (kind == RECV) {
            receive(event.time(), operation);
            return;
        }
        int rank = event.arrival() ? schedule.peer(operation) : schedule.rank(operation);
        int need = event.arrival() ? ARRIVAL : kind;
        if (event.time() < freeAt(rank, need)) {
            agenda.defer(event, RESOURCES * rank + need, freeAt(rank, need));
            return;
        }
        switch (need) {
            case SEND -> send(event.time(), rank, operation);
            case ARRIVAL -> arrive(event.time(), rank, operation);
            default -> calculate(event.time(), rank, operation);
        }
        agenda.served(event, RESOURCES * rank + need, freeAt(rank, need));
    }

    private long freeAt(int rank, int need) {
        return need == CALC ? cpu[rank] : Math.max(cpu[rank], need == SEND ? tx[rank] : rx[rank]);
    }

    private void calculate(long now, int rank, int operation) {
        cpu[rank] = now + Nanos.checked(schedule.amount(operation));
        release(operation, true);
        release(operation, false);
    }

    private void send(long now, int rank, int operation) {
        messages++;
        cpu[rank] = now + model.overhead() + perByte(operation, model.overheadPerByte());
        tx[rank] = now + model.gap() + perByte(operation, model.gapPerByte());
        agenda.add(now + model.overhead() + model.latency(), operation, true);
        release(operation, true);
        if (isEager(operation)) {
            release(operation, false);
        }
    }

    private void receive(long now, int operation) {
        release(operation, true);
        int send = matcher.post(schedule.rank(operation), schedule.peer(operation), schedule.tag(operation), operation);
        if (send != Matcher.NONE) {
            match(now, send, operation, isEager(operation));
        }
    }

    private void arrive(long now, int rank, int send) {
        long byProcessor = perByte(send, model.overheadPerByte());
        long byNetwork = perByte(send, model.gapPerByte());
        // LogGOPSim takes this maximum unsigned, which shows when an empty message makes the costs negative.
        cpu[rank] =
                now + model.overhead() + (Long.compareUnsigned(byProcessor, byNetwork) > 0 ? byProcessor : byNetwork);
        rx[rank] = now + model.gap() + byNetwork;
        int receive = matcher.arrive(rank, schedule.rank(send), schedule.tag(send), send);
        if (receive != Matcher.NONE) {
            match(now, send, receive, isEager(send));
        }
    }

    private void match(long now, int send, int receive, boolean eager) {
        release(receive, false);
        if (!eager) {
            int sender = schedule.rank(send);
            cpu[sender] = Math.max(cpu[sender], now);
            tx[sender] = Math.max(tx[sender], now);
        }
        if (!isEager(send)) {
            release(send, false);
        }
    }

    private boolean isEager(int operation) {
        return schedule.amount(operation) <= model.eagerLimitBytes();
    }

    private long perByte(int operation, long nanos) {
        long counted = schedule.amount(operation) - 1;
        Nanos.checked((long) ((double) counted * nanos));
        return counted * nanos;
    }

    /** Frees what waited only for this operation to start, or to be done, in the order of the dependency lines. */
    private void release(int operation, boolean started) {
        int first = freedCount;
        for (int edge = schedule.firstEdge(operation); edge != Schedule.END; edge = schedule.nextEdge(edge)) {
            if (schedule.startSuffices(edge) == started && --awaited[schedule.dependent(edge)] == 0) {
                free(schedule.dependent(edge));
            }
        }
        ArrayUtils.reverse(freed, first, freedCount);
    }

    private void free(int operation) {
        if (freedCount == freed.length) {
            freed = Arrays.copyOf(freed, 2 * freedCount);
        }
        freed[freedCount++] = operation;
    }

    /** By rank, then by kind, then in the order freed. */
    private void queueFreed() {
        if (freedCount == 1) {
            queue(freed[0]);
        } else if (freedCount > 1) {
            long[] keys = new long[freedCount];
            for (int i = 0; i < freedCount; i++) {
                keys[i] = (long) (RESOURCES * schedule.rank(freed[i]) + schedule.kind(freed[i])) << Integer.SIZE | i;
            }
            Arrays.sort(keys);
            for (long key : keys) {
                queue(freed[(int) key]);
            }
        }
        freedCount = 0;
    }

    private void queue(int operation) {
        agenda.add(freeAt(schedule.rank(operation), schedule.kind(operation) == SEND ? SEND : CALC), operation, false);
    }

    private List<String> stuck() {
        List<String> stuck = new ArrayList<>();
        for (int rank = 0; rank < cpu.length && stuck.size() < MOST_STUCK_SHOWN; rank++) {
            int[] receives = matcher.posted(rank);
            if (receives.length > 0) {
                int source = schedule.peer(receives[0]);
                stuck.add("rank " + rank + " waits for a message from "
                        + (source == Matcher.ANY ? "any rank" : "rank " + source) + " with tag "
                        + schedule.tag(receives[0]));
            }
            int[] sends = matcher.unexpected(rank);
            if (sends.length > 0) {
                stuck.add("rank " + rank + " never receives the message from rank " + schedule.rank(sends[0])
                        + " with tag " + schedule.tag(sends[0]));
            }
        }
        for (int operation = 0; operation < awaited.length && stuck.isEmpty(); operation++) {
            if (awaited[operation] > 0) {
                stuck.add("operations of rank " + schedule.rank(operation) + " require each other in a circle");
            }
        }
        return stuck;
    }
}
