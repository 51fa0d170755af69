package org.collsim.sim.engine;

import static org.collsim.sim.engine.Envelope.DATA;
import static org.collsim.sim.engine.Envelope.DELIVERED;
import static org.collsim.sim.engine.Envelope.EAGER;
import static org.collsim.sim.engine.Envelope.FINISHED;
import static org.collsim.sim.engine.Envelope.LEAVING;
import static org.collsim.sim.engine.Envelope.READY_TO_SEND;

import org.collsim.algorithm.Program;
import org.collsim.sim.engine.LinkCosts.Cost;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Compute;
import org.collsim.sim.machine.Machine.Contention;
import org.collsim.sim.match.IntRecords;
import org.collsim.sim.match.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * The point-to-point layer, after pml/ob1, and what it and a rank's own work cost the rank's processor.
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

    private final OneNode fold;
    private final Ranks ranks;
    private final EventQueue events;
    private final Network network;
    private final LinkCosts withinNode;
    private final LinkCosts betweenNodes;
    private final Matcher matcher;
    private final Compute compute;
    private final Contention contention;
    private final double memoryNanosPerByte;
    private final Activity.@Nullable Listener observer;
    private final IntRecords unexpected = new IntRecords(4);

    /** The record that the next unexpected message will get. */
    private int nextUnexpected = unexpected.allocate();

    private boolean truncated;

    /** The messages and receives that have not met their match. */
    private long open;

    Pml(Machine machine, OneNode fold, Ranks ranks, EventQueue events, Activity.@Nullable Listener observer) {
        this.fold = fold;
        this.ranks = ranks;
        this.events = events;
        this.observer = observer;
        contention = machine.contention();
        network = new Network(events, contention);
        withinNode = new LinkCosts(machine.withinNode(), contention);
        betweenNodes = new LinkCosts(machine.betweenNodes(), Contention.NONE);
        matcher = ranks.matcher;
        compute = machine.compute();
        memoryNanosPerByte = machine.withinNode().sharedNanosPerByte();
    }

    /** Whether a message has met a receive that was too small for it. */
    boolean truncated() {
        return truncated;
    }

    long open() {
        return open;
    }

    void enter(RankState rank, long startNanos) {
        occupy(rank, Activity.ENTER, startNanos, Nanos.of(compute.callNanos()), 0, NO_PEER, 0);
    }

    void copy(RankState rank, long bytes) {
        work(rank, Activity.COPY, bytes, compute.copyNanosPerByte());
    }

    void reduce(RankState rank, long bytes) {
        work(rank, Activity.REDUCE, bytes, compute.reduceNanosPerByte());
    }

    void buildDatatype(RankState rank, long blocks) {
        long nanos = Nanos.of(compute.datatypeNanos() + blocks * compute.datatypeNanosPerBlock());
        if (nanos > 0) {
            occupy(rank, Activity.DATATYPE, 0, nanos, 0, NO_PEER, 0);
        }
    }

    void send(RankState rank, int target, int tag, long bytes, int group, boolean synchronous) {
        int place = rank.node.placeOf(target);
        long envelope = Envelope.of(rank.id, target, tag, group, place < 0);
        LinkCosts link = place < 0 ? betweenNodes : withinNode;
        boolean blocking = group == Program.BLOCKING;
        Cost cost = link.header;
        if (bytes <= (blocking ? link.blockingEagerLimitBytes : link.eagerLimitBytes) && !synchronous) {
            cost = link.eager(bytes);
        } else {
            envelope = Envelope.withKind(envelope, READY_TO_SEND);
            rank.addPending(tag, group, 1);
        }
        long nanos = cost.send();
        if (cost.queue() > 0) {
            nanos = Math.max(nanos, rank.node.enqueue(place, events.time(), cost.queue()) - rank.clock);
        } else if (!blocking && place < 0 && contention.nicSlowdown() > 0) {
            rank.flows++;
            rank.node.flows++;
        }
        rank.underWay++;
        open++;
        events.add(occupy(rank, Activity.SEND, 0, nanos, 0, target, bytes) + link.leastLatency, envelope, bytes);
    }

    /** Takes back the receives of a rank that has done nothing else. */
    void withdraw(RankState rank) {
        for (int group = 0; group < Program.GROUPS; group++) {
            open -= rank.pending(group);
        }
        ranks.suspend(rank);
    }

    void receive(RankState rank, int source, int tag, long bytes, int group) {
        int receive = (int) Math.min(bytes, UNBOUNDED) << 2 | group;
        rank.addPending(tag, group, 1);
        open++;
        int message = matcher.post(rank.slot, source == Program.ANY_SOURCE ? Matcher.ANY : source, tag, receive);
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

    /** The rank at which a message's event happens. */
    static int rankOf(long envelope) {
        return Envelope.kind(envelope) == FINISHED ? Envelope.source(envelope) : Envelope.target(envelope);
    }

    /** The first half of a message's event. Returns the message for {@link #progress}, or {@link Network#QUEUED}. */
    long leave(long envelope, long bytes) {
        return Envelope.stage(envelope) == LEAVING
                ? network.leave(ranks.get(Envelope.source(envelope)), envelope, bytes, cost(envelope, bytes))
                : envelope;
    }

    /** Handles a message's event {@linkplain #rankOf at a rank}. False if the message is still under way. */
    boolean progress(RankState rank, long envelope, long bytes) {
        int kind = Envelope.kind(envelope);
        if (kind == FINISHED) {
            LinkCosts link = link(envelope);
            occupy(rank, Activity.FINISH, events.time(), link.header.overhead(), 0, Envelope.target(envelope), bytes);
            rank.addPending(Envelope.tag(envelope), Envelope.sendGroup(envelope), -1);
            return true;
        }
        Cost cost = cost(envelope, bytes);
        if (!network.arrive(rank, envelope, bytes, cost)) {
            return false;
        }
        if (kind == DATA) {
            finish(rank, envelope, bytes, cost.overhead());
            return true;
        }
        RankState source = ranks.get(Envelope.source(envelope));
        if (Envelope.stage(envelope) != LEAVING) {
            source.delayed--;
        }
        takeIn(rank, envelope, bytes, cost);
        if (--source.underWay == 0 && source.program == null && source != rank) {
            ranks.retire(source);
        }
        return true;
    }

    private Cost cost(long envelope, long bytes) {
        LinkCosts link = link(envelope);
        int kind = Envelope.kind(envelope);
        return kind == EAGER ? link.eager(bytes) : kind == DATA ? link.fetched(bytes) : link.header;
    }

    private LinkCosts link(long envelope) {
        return Envelope.crossesNodes(envelope) ? betweenNodes : withinNode;
    }

    private void takeIn(RankState rank, long envelope, long bytes, Cost cost) {
        int source = Envelope.source(envelope);
        long ready = events.time() + cost.extraLatency();
        long nanos = cost.overhead();
        long memoryNanos = 0;
        if (Envelope.crossesNodes(envelope)) {
            ready += cost.stream();
        } else {
            nanos += cost.stream(); // In shared memory, the receiver's processor moves the bytes.
            memoryNanos = cost.key() == 0 ? 0 : cost.shared();
        }
        occupy(rank, Activity.RECEIVE, ready, nanos, memoryNanos, source, bytes);

        int receive = matcher.arrive(
                rank.slot,
                fold.peerOfStandIn(Envelope.target(envelope), source),
                Envelope.tag(envelope),
                nextUnexpected);
        if (receive == Matcher.NONE) {
            unexpected.setLong(nextUnexpected, ENVELOPE, envelope);
            unexpected.setLong(nextUnexpected, BYTES, bytes);
            nextUnexpected = unexpected.allocate();
        } else {
            match(rank, envelope, bytes, receive);
        }
    }

    private void match(RankState rank, long envelope, long bytes, int receive) {
        open -= 2;
        int room = receive >>> 2;
        int group = receive & 3;
        if (bytes > room && room != UNBOUNDED) {
            truncated = true;
        }
        if (Envelope.kind(envelope) == EAGER) {
            rank.addPending(Envelope.tag(envelope), group, -1);
        } else {
            fetch(rank, Envelope.withReceiveGroup(envelope, group), bytes);
        }
    }

    private void fetch(RankState rank, long envelope, long bytes) {
        LinkCosts link = link(envelope);
        Cost cost = link.fetched(bytes);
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

    private void finish(RankState rank, long envelope, long bytes, long completionNanos) {
        LinkCosts link = link(envelope);
        long nanos = completionNanos + link.header.overhead();
        long told = occupy(rank, Activity.FINISH, events.time(), nanos, 0, Envelope.source(envelope), bytes);
        long word = Envelope.withStage(Envelope.withKind(envelope, FINISHED), DELIVERED);
        events.add(told + link.headerLatency(), word, bytes);
        rank.addPending(Envelope.tag(envelope), Envelope.receiveGroup(envelope), -1);
    }

    private void work(RankState rank, Activity activity, long bytes, double nanosPerByte) {
        long memoryNanos = Nanos.of(bytes * memoryNanosPerByte * contention.missed(bytes));
        occupy(rank, activity, 0, Nanos.of(bytes * nanosPerByte), memoryNanos, NO_PEER, bytes);
    }

    /** Keeps a rank's processor busy, from when both it and the work are ready, and returns the end. */
    private long occupy(
            RankState rank, Activity activity, long ready, long nanos, long memoryNanos, int peer, long bytes) {
        long start = Math.max(rank.clock, ready);
        long end = start + nanos;
        if (memoryNanos > 0) {
            end = Math.max(end, network.useMemory(rank, memoryNanos));
        }
        rank.clock = Nanos.checked(end);
        if (observer != null) {
            observer.record(rank.id, activity, start, end, peer, bytes);
        }
        return end;
    }
}
