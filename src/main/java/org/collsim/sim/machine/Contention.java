package org.collsim.sim.machine;

/**
 * How ranks get in each other's way, beyond the bandwidth that their links share. Any figure may be 0.
 *
 * @param queueNanos how long a sender holds the queue of a receiver on its node, besides the bytes of an eager message
 * @param bufferNanosPerByte what an eager message within a node costs the memory for its way through shared buffers
 * @param cacheBytes the size of a copy, reduction or message of which half stays in the caches, and so spares the memory
 * @param nicSlowdown by what share of its cost a NIC slows down when a great many sends are open at once
 * @param nicFlows the number of open sends at which it shows half of that
 */
public record Contention(
        double queueNanos,
        double queueNanosPerByte,
        double bufferNanosPerByte,
        double cacheBytes,
        double nicSlowdown,
        double nicFlows) {
    public static final Contention NONE = new Contention(0, 0, 0, 0, 0, 0);

    public Contention {
        Fields.cost("queue_ns", queueNanos);
        Fields.cost("queue_ns_per_byte", queueNanosPerByte);
        Fields.cost("buffer_ns_per_byte", bufferNanosPerByte);
        Fields.cost("cache_bytes", cacheBytes);
        Fields.cost("nic_slowdown", nicSlowdown);
        Fields.cost("nic_flows", nicFlows);
    }

    /** The share of so many bytes that goes past the caches. */
    public double missed(long bytes) {
        return cacheBytes == 0 ? 1 : bytes / (bytes + cacheBytes);
    }

    /** What a NIC's costs are multiplied by while so many sends, at least one, are open. */
    public double nicFactor(long flows) {
        return 1 + nicSlowdown * flows / (flows + nicFlows);
    }
}
