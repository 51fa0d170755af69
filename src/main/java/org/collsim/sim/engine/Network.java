package org.collsim.sim.engine;

import static org.collsim.sim.engine.Envelope.ARRIVING;
import static org.collsim.sim.engine.Envelope.DATA;
import static org.collsim.sim.engine.Envelope.DELIVERED;
import static org.collsim.sim.engine.Envelope.READY_TO_SEND;

import org.collsim.sim.engine.LinkCosts.Cost;
import org.collsim.sim.machine.Machine.Contention;

/**
 * The resources that messages compete for: each rank's ports, and each node's NIC and memory. Each serves one message
 * at a time, first come first served, so it is just the time at which it is next free, and a message that has to wait
 * is queued once, for the moment its turn comes.
 *
 * <p>The sender's side is claimed one latency late, as the message would arrive. All claims on it are late by the same
 * amount, so their order is that of time, and a message that meets no queue takes a single event.
 */
final class Network {
    /** No envelope is negative. */
    static final long QUEUED = -1;

    private final EventQueue events;
    private final Contention contention;

    Network(EventQueue events, Contention contention) {
        this.events = events;
        this.contention = contention;
    }

    /**
     * Takes a message that is leaving through its sender's resources. Returns it as it goes on now, or {@link #QUEUED}.
     * Its receiver is not looked at, which among millions of ranks would be a cache miss.
     */
    long leave(RankState source, long envelope, long bytes, Cost cost) {
        int kind = Envelope.kind(envelope);
        if (kind == READY_TO_SEND && source.delayed == 0) {
            return envelope; // A header slips between other messages' packets, unless that would break MPI's order.
        }
        long now = events.time();
        boolean crosses = Envelope.crossesNodes(envelope);
        long turn = crosses ? leaveNode(source, now, cost) : leaveWithinNode(source, now, cost);
        long left = Envelope.withStage(envelope, crosses ? ARRIVING : DELIVERED);
        if (kind != DATA) {
            source.delayed++;
        }
        if (turn == now) {
            return left;
        }
        events.add(Nanos.checked(turn), left, bytes);
        return QUEUED;
    }

    /** Takes a message through its receiver's resources. True if it reaches the rank now, else it is queued. */
    boolean arrive(RankState target, long envelope, long bytes, Cost cost) {
        if (Envelope.stage(envelope) != ARRIVING) {
            return true;
        }
        long now = events.time();
        long turn = enterNode(target, now, cost);
        if (Envelope.kind(envelope) == DATA) {
            turn += cost.extraLatency() + cost.stream(); // The rank hears of it only once it is all there.
        }
        if (turn > now) {
            events.add(Nanos.checked(turn), Envelope.withStage(envelope, DELIVERED), bytes);
        }
        return turn == now;
    }

    /** Books a rank's work on its node's memory, and returns when the memory is done with it. */
    long useMemory(RankState rank, long nanos) {
        rank.node.memory = Math.max(events.time(), rank.node.memory) + nanos;
        return rank.node.memory;
    }

    private static long leaveWithinNode(RankState rank, long now, Cost cost) {
        long port = Math.max(now, rank.portWithin);
        rank.portWithin = port + cost.port();
        return port;
    }

    private long nicNanos(Node node, Cost cost) {
        return node.flows == 0 ? cost.shared() : Nanos.of(cost.shared() * contention.nicFactor(node.flows));
    }

    private long leaveNode(RankState rank, long now, Cost cost) {
        long port = Math.max(now, rank.portOut);
        long nic = Math.max(now, rank.node.nicOut);
        rank.portOut = port + cost.port();
        rank.node.nicOut = nic + nicNanos(rank.node, cost);
        return Math.max(port, nic);
    }

    private long enterNode(RankState rank, long now, Cost cost) {
        long port = Math.max(now, rank.portIn);
        long nic = Math.max(now, rank.node.nicIn);
        rank.portIn = port + cost.port();
        rank.node.nicIn = nic + nicNanos(rank.node, cost);
        return Math.max(port, nic);
    }
}
