package org.collsim.sim.time;

import static org.collsim.sim.time.Envelope.ARRIVING;
import static org.collsim.sim.time.Envelope.DATA;
import static org.collsim.sim.time.Envelope.DELIVERED;
import static org.collsim.sim.time.Envelope.LEAVING;
import static org.collsim.sim.time.Envelope.READY_TO_SEND;

import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.LinkCosts.Cost;

/**
 * The resources that messages compete for: each rank's ports, and each node's NIC and memory. Each serves one message
 * at a time, first come first served, so it is just the time at which it is next free, and a message that has to wait
 * is queued once, for the moment its turn comes.
 *
 * <p>The sender's side is claimed one latency late, as the message would arrive. All claims on it are late by the same
 * amount, so their order is that of time, and a message that meets no queue takes a single event.
 */
final class Network {
    private static final int OUT = 0;
    private static final int IN = 1;
    private static final int WITHIN = 2;

    /** Of a rank: how many of its eager messages and headers are waiting for a resource. */
    private static final int DELAYED = 3;

    private static final int FIELDS = 4;

    final LinkCosts withinNode;
    final LinkCosts betweenNodes;

    private final EventQueue events;
    private final int[] nodeOf;
    private final long[] ranks;
    private final long[] nodes;

    Network(Machine machine, int size, EventQueue events) {
        this.events = events;
        withinNode = new LinkCosts(machine.withinNode());
        betweenNodes = new LinkCosts(machine.betweenNodes());
        nodeOf = new int[size];
        for (int rank = 0; rank < size; rank++) {
            nodeOf[rank] = machine.nodeOf(rank, size);
        }
        ranks = new long[FIELDS * size];
        nodes = new long[FIELDS * machine.layout().nodes(size)];
    }

    boolean apart(int rank, int other) {
        return nodeOf[rank] != nodeOf[other];
    }

    LinkCosts link(long envelope) {
        return Envelope.crossesNodes(envelope) ? betweenNodes : withinNode;
    }

    /** Takes a message on through the resources ahead of it. True if it reaches its rank now, else it is queued. */
    boolean advance(long now, long envelope, long bytes) {
        int stage = Envelope.stage(envelope);
        int kind = Envelope.kind(envelope);
        int source = Envelope.source(envelope);
        if (kind == READY_TO_SEND && stage == LEAVING && ranks[FIELDS * source + DELAYED] == 0) {
            return true; // A header slips between other messages' packets, unless that would break MPI's order.
        }
        Cost cost = link(envelope).of(kind == READY_TO_SEND ? 0 : bytes);
        boolean crosses = Envelope.crossesNodes(envelope);
        long turn = now;
        int reached = stage;
        if (reached == LEAVING) {
            turn = crosses
                    ? claimPortAndNic(source, OUT, now, cost)
                    : claim(ranks, FIELDS * source + WITHIN, now, cost.port());
            reached = crosses ? ARRIVING : DELIVERED;
        }
        if (reached == ARRIVING && turn == now) {
            turn = claimPortAndNic(Envelope.target(envelope), IN, now, cost);
            reached = DELIVERED;
        }
        if (kind == DATA && reached == DELIVERED && stage != DELIVERED) {
            turn += cost.extraLatency() + cost.stream(); // The rank hears of it only once it is all there.
        }
        boolean waits = turn > now;
        if (kind != DATA && waits == (stage == LEAVING)) {
            ranks[FIELDS * source + DELAYED] += waits ? 1 : -1;
        }
        if (waits) {
            events.add(Nanos.checked(turn), Envelope.withStage(envelope, reached), bytes);
        }
        return !waits;
    }

    /** Books a rank's work on its node's memory, and returns when the memory is done with it. */
    long useMemory(int rank, long now, long nanos) {
        return claim(nodes, FIELDS * nodeOf[rank] + WITHIN, now, nanos) + nanos;
    }

    private long claimPortAndNic(int rank, int direction, long now, Cost cost) {
        return Math.max(
                claim(ranks, FIELDS * rank + direction, now, cost.port()),
                claim(nodes, FIELDS * nodeOf[rank] + direction, now, cost.shared()));
    }

    private static long claim(long[] freeAt, int resource, long now, long nanos) {
        long turn = Math.max(now, freeAt[resource]);
        freeAt[resource] = turn + nanos;
        return turn;
    }
}
