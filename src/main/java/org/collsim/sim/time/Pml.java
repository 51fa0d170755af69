package org.collsim.sim.time;

import static org.collsim.sim.time.Envelope.DATA;
import static org.collsim.sim.time.Envelope.DELIVERED;
import static org.collsim.sim.time.Envelope.EAGER;
import static org.collsim.sim.time.Envelope.FINISHED;
import static org.collsim.sim.time.Envelope.LEAVING;
import static org.collsim.sim.time.Envelope.READY_TO_SEND;

import org.collsim.algorithm.Program;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.match.IntRecords;
import org.collsim.sim.match.Matcher;
import org.collsim.sim.time.LinkCosts.Cost;
import org.jspecify.annotations.Nullable;

/**
 * The point-to-point layer, after pml/ob1, and the clock of each rank's processor, which runs ahead of the present.
 *
 * <p>An eager send is complete once its overhead is paid. A larger or synchronous one sends only a header; when that is
 * matched, the receiver fetches the data and then tells the sender, whose request completes on that word.
 */
final class Pml {
    /** A receive's handle is its group and its size, up to this; no truncation is seen in larger ones. */
    private static final int UNBOUNDED = (1 << 29) - 1;

    private static final int ENVELOPE = 0;
    private static final int BYTES = 2;
    private static final int NO_PEER = -1;

    private final EventQueue events;
    private final Network network;
    private final Matcher matcher;
    private final IntRecords unexpected = new IntRecords(4);
    private final Machine.Compute compute;
    private final double memoryNanosPerByte;
    private final Activity.@Nullable Observer observer;
    private final long[] clocks;
    private final int[] pending;
    private boolean truncated;

    Pml(Machine machine, int size, EventQueue events, Activity.@Nullable Observer observer) {
        this.events = events;
        this.observer = observer;
        network = new Network(machine, size, events);
        matcher = new Matcher(size);
        compute = machine.compute();
        memoryNanosPerByte = machine.withinNode().sharedNanosPerByte();
        clocks = new long[size];
        pending = new int[Program.GROUPS * size];
    }

    long clock(int rank) {
        return clocks[rank];
    }

    int pending(int rank, int group) {
        return pending[Program.GROUPS * rank + group];
    }

    /** Whether a message has met a receive that was too small for it. */
    boolean truncated() {
        return truncated;
    }

    void enter(int rank, long startNanos) {
        occupy(rank, Activity.ENTER, startNanos, Nanos.of(compute.callNanos()), 0, NO_PEER, 0);
    }

    void copy(int rank, long bytes) {
        work(rank, Activity.COPY, bytes, compute.copyNanosPerByte());
    }

    void reduce(int rank, long bytes) {
        work(rank, Activity.REDUCE, bytes, compute.reduceNanosPerByte());
    }

    void send(int rank, int target, int tag, long bytes, int group, boolean synchronous) {
        long envelope = Envelope.of(rank, target, tag, group, network.apart(rank, target));
        LinkCosts link = network.link(envelope);
        long nanos;
        if (bytes <= link.eagerLimitBytes && !synchronous) {
            nanos = link.of(bytes).send();
        } else {
            nanos = link.header.overhead();
            envelope = Envelope.withKind(envelope, READY_TO_SEND);
            pending[Program.GROUPS * rank + group]++;
        }
        events.add(occupy(rank, Activity.SEND, 0, nanos, 0, target, bytes) + link.leastLatency, envelope, bytes);
    }

    void receive(int rank, int source, int tag, long bytes, int group) {
        int receive = (int) Math.min(bytes, UNBOUNDED) * Program.GROUPS + group;
        pending[Program.GROUPS * rank + group]++;
        int message = matcher.post(rank, source == Program.ANY_SOURCE ? Matcher.ANY : source, tag, receive);
        if (message != Matcher.NONE) {
            long envelope = unexpected.getLong(message, ENVELOPE);
            long sentBytes = unexpected.getLong(message, BYTES);
            unexpected.free(message);
            if (Envelope.kind(envelope) == EAGER && sentBytes > 0) {
                copy(rank, sentBytes); // out of the buffer in which it was kept
            }
            match(rank, envelope, sentBytes, receive);
        }
    }

    /** Handles a message's event. Returns the rank that has taken it in, or -1 if it is still under way. */
    int progress(long envelope, long bytes) {
        int kind = Envelope.kind(envelope);
        if (kind == FINISHED) {
            int sender = Envelope.source(envelope);
            long nanos = network.link(envelope).header.overhead();
            occupy(sender, Activity.FINISH, events.time(), nanos, 0, Envelope.target(envelope), bytes);
            pending[Program.GROUPS * sender + Envelope.sendGroup(envelope)]--;
            return sender;
        }
        if (!network.advance(events.time(), envelope, bytes)) {
            return NO_PEER;
        }
        int rank = Envelope.target(envelope);
        if (kind == DATA) {
            finish(rank, envelope, bytes, network.betweenNodes.of(bytes).overhead());
        } else {
            takeIn(rank, envelope, bytes);
        }
        return rank;
    }

    private void takeIn(int rank, long envelope, long bytes) {
        LinkCosts link = network.link(envelope);
        Cost cost = Envelope.kind(envelope) == EAGER ? link.of(bytes) : link.header;
        int source = Envelope.source(envelope);
        long ready = events.time() + cost.extraLatency();
        long nanos = cost.overhead();
        long memoryNanos = 0;
        if (Envelope.crossesNodes(envelope)) {
            ready += cost.stream();
        } else {
            nanos += cost.stream(); // In shared memory, the receiver's processor moves the bytes.
            memoryNanos = cost.bytes() == 0 ? 0 : cost.shared();
        }
        occupy(rank, Activity.RECEIVE, ready, nanos, memoryNanos, source, bytes);

        int message = unexpected.allocate();
        int receive = matcher.arrive(rank, source, Envelope.tag(envelope), message);
        if (receive == Matcher.NONE) {
            unexpected.setLong(message, ENVELOPE, envelope);
            unexpected.setLong(message, BYTES, bytes);
        } else {
            unexpected.free(message);
            match(rank, envelope, bytes, receive);
        }
    }

    private void match(int rank, long envelope, long bytes, int receive) {
        int room = receive / Program.GROUPS;
        int group = receive % Program.GROUPS;
        if (bytes > room && room != UNBOUNDED) {
            truncated = true;
        }
        if (Envelope.kind(envelope) == EAGER) {
            pending[Program.GROUPS * rank + group]--;
        } else {
            fetch(rank, Envelope.withReceiveGroup(envelope, group), bytes);
        }
    }

    private void fetch(int rank, long envelope, long bytes) {
        LinkCosts link = network.link(envelope);
        Cost cost = link.of(bytes);
        int source = Envelope.source(envelope);
        if (bytes <= link.eagerLimitBytes) {
            // A small synchronous message: its data came with the header, and only the answer is left.
            occupy(rank, Activity.FETCH, 0, cost.stream(), 0, source, bytes);
            finish(rank, envelope, bytes, 0);
        } else if (Envelope.crossesNodes(envelope)) {
            long asked = occupy(rank, Activity.FETCH, 0, cost.overhead(), 0, source, bytes);
            long data = Envelope.withStage(Envelope.withKind(envelope, DATA), LEAVING);
            events.add(asked + link.headerLatency() + link.leastLatency, data, bytes);
        } else {
            long nanos = link.leastLatency + cost.extraLatency() + cost.overhead() + cost.stream();
            occupy(rank, Activity.FETCH, 0, nanos, cost.shared(), source, bytes);
            finish(rank, envelope, bytes, 0);
        }
    }

    private void finish(int rank, long envelope, long bytes, long completionNanos) {
        LinkCosts link = network.link(envelope);
        long nanos = completionNanos + link.header.overhead();
        long told = occupy(rank, Activity.FINISH, events.time(), nanos, 0, Envelope.source(envelope), bytes);
        long word = Envelope.withStage(Envelope.withKind(envelope, FINISHED), DELIVERED);
        events.add(told + link.headerLatency(), word, bytes);
        pending[Program.GROUPS * rank + Envelope.receiveGroup(envelope)]--;
    }

    private void work(int rank, Activity activity, long bytes, double nanosPerByte) {
        occupy(rank, activity, 0, Nanos.of(bytes * nanosPerByte), Nanos.of(bytes * memoryNanosPerByte), NO_PEER, bytes);
    }

    /** Keeps a rank's processor busy, from when both it and the work are ready, and returns the end. */
    private long occupy(int rank, Activity activity, long ready, long nanos, long memoryNanos, int peer, long bytes) {
        long start = Math.max(clocks[rank], ready);
        long end = start + nanos;
        if (memoryNanos > 0) {
            end = Math.max(end, network.useMemory(rank, events.time(), memoryNanos));
        }
        clocks[rank] = Nanos.checked(end);
        if (observer != null) {
            observer.record(rank, activity, start, end, peer, bytes);
        }
        return end;
    }
}
