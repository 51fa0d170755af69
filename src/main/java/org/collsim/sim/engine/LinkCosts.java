package org.collsim.sim.engine;

import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Link.Piece;
import org.collsim.sim.machine.Machine.Contention;

/** A link's costs in whole nanoseconds. An algorithm uses few sizes, so those of recent ones are kept. */
final class LinkCosts {
    /**
     * What a message of one size and protocol costs.
     *
     * @param key the size if it is eager, else the complement of that
     * @param send the sender's processor time if it is eager
     * @param extraLatency what its latency exceeds the link's least by
     * @param stream from its first byte to its last
     * @param port how long it holds a rank's port
     * @param shared how long it holds the node's NIC or memory
     * @param queue how long its sender holds the receiver's queue
     */
    record Cost(
            long key, long overhead, long send, long extraLatency, long stream, long port, long shared, long queue) {}

    private static final int CACHE_BITS = 5;

    private final Link link;
    private final Contention contention;
    private final Cost[] recent = new Cost[1 << CACHE_BITS];

    final long eagerLimitBytes;
    final long blockingEagerLimitBytes;

    /** Every message is delayed by this first, and by the rest of its latency last, so that none overtakes another. */
    final long leastLatency;

    /** What a header alone costs. */
    final Cost header;

    private Cost latest;

    /** The contention is that within a node, so there is none for the link between nodes. */
    LinkCosts(Link link, Contention contention) {
        this.link = link;
        this.contention = contention;
        eagerLimitBytes = link.eagerLimitBytes();
        blockingEagerLimitBytes = Math.max(eagerLimitBytes, link.blockingEagerLimitBytes());
        double least = Double.MAX_VALUE;
        for (Piece piece : link.pieces()) {
            least = Math.min(least, piece.latencyNanos());
        }
        leastLatency = Nanos.of(least);
        header = compute(link, contention, leastLatency, 0);
        latest = header;
    }

    long headerLatency() {
        return leastLatency + header.extraLatency;
    }

    Cost eager(long bytes) {
        return latest.key == bytes ? latest : lookUp(bytes);
    }

    /** The data of a rendezvous. */
    Cost fetched(long bytes) {
        return lookUp(~bytes);
    }

    private Cost lookUp(long key) {
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - CACHE_BITS));
        Cost cost = recent[slot];
        if (cost == null || cost.key != key) {
            cost = compute(link, contention, leastLatency, key);
            recent[slot] = cost;
        }
        latest = cost;
        return cost;
    }

    private static Cost compute(Link link, Contention contention, long leastLatency, long key) {
        boolean eager = key >= 0;
        long bytes = eager ? key : ~key;
        Piece piece = link.piece(eager ? Math.min(bytes, link.eagerLimitBytes()) : bytes);
        double sharedPerByte = link.sharedNanosPerByte() * contention.missed(bytes);
        long overhead = Nanos.of(piece.overheadNanos());
        long stream = Nanos.of(bytes * Math.max(piece.nanosPerByte(), sharedPerByte));
        sharedPerByte += eager ? contention.bufferNanosPerByte() : 0;
        boolean shares = link.sharedGapNanos() > 0 || sharedPerByte > 0;
        // A resource is held for at least 1 ns, or a message could tie with the one queued before it and pass it.
        return new Cost(
                key,
                overhead,
                overhead + Nanos.of(bytes * piece.overheadNanosPerByte()),
                Nanos.of(piece.latencyNanos()) - leastLatency,
                stream,
                Math.max(1, Nanos.of(piece.gapNanos()) + stream),
                shares ? Math.max(1, Nanos.of(link.sharedGapNanos() + bytes * sharedPerByte)) : 0,
                Nanos.of(contention.queueNanos() + bytes * contention.queueNanosPerByte()));
    }
}
