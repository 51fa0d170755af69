package org.collsim.sim.time;

import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Link.Piece;

/** A link's costs in whole nanoseconds. An algorithm uses few sizes, so those of recent ones are kept. */
final class LinkCosts {
    /**
     * What a message of one size costs.
     *
     * @param send the sender's processor time if it is eager
     * @param extraLatency what its latency exceeds the link's least by
     * @param stream from its first byte to its last
     * @param port how long it holds a rank's port
     * @param shared how long it holds the node's NIC or memory
     */
    record Cost(long bytes, long overhead, long send, long extraLatency, long stream, long port, long shared) {}

    private static final int CACHE_BITS = 5;

    private final Link link;
    private final Cost[] recent = new Cost[1 << CACHE_BITS];

    final long eagerLimitBytes;

    /** Every message is delayed by this first, and by the rest of its latency last, so that none overtakes another. */
    final long leastLatency;

    /** What a header alone costs. */
    final Cost header;

    private Cost latest;

    LinkCosts(Link link) {
        this.link = link;
        eagerLimitBytes = link.eagerLimitBytes();
        double least = Double.MAX_VALUE;
        for (Piece piece : link.pieces()) {
            least = Math.min(least, piece.latencyNanos());
        }
        leastLatency = Nanos.of(least);
        header = compute(link, leastLatency, 0);
        latest = header;
    }

    long headerLatency() {
        return leastLatency + header.extraLatency;
    }

    Cost of(long bytes) {
        return latest.bytes == bytes ? latest : lookUp(bytes);
    }

    private Cost lookUp(long bytes) {
        int slot = (int) ((bytes * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - CACHE_BITS));
        Cost cost = recent[slot];
        if (cost == null || cost.bytes != bytes) {
            cost = compute(link, leastLatency, bytes);
            recent[slot] = cost;
        }
        latest = cost;
        return cost;
    }

    private static Cost compute(Link link, long leastLatency, long bytes) {
        Piece piece = link.piece(bytes);
        long overhead = Nanos.of(piece.overheadNanos());
        long stream = Nanos.of(bytes * Math.max(piece.nanosPerByte(), link.sharedNanosPerByte()));
        boolean shares = link.sharedGapNanos() > 0 || link.sharedNanosPerByte() > 0;
        // A resource is held for at least 1 ns, or a message could tie with the one queued before it and pass it.
        return new Cost(
                bytes,
                overhead,
                overhead + Nanos.of(bytes * piece.overheadNanosPerByte()),
                Nanos.of(piece.latencyNanos()) - leastLatency,
                stream,
                Math.max(1, Nanos.of(piece.gapNanos()) + stream),
                shares ? Math.max(1, Nanos.of(link.sharedGapNanos() + bytes * link.sharedNanosPerByte())) : 0);
    }
}
