package org.collsim.sim.machine;

import java.util.List;
import org.collsim.sim.machine.Fields.RangeException;

/**
 * What a message costs within a node, or between nodes. The shared resource is the node's memory for the first, and its
 * NIC, in each direction, for the second.
 *
 * @param eagerLimitBytes the largest payload that is sent without a handshake
 * @param blockingEagerLimitBytes the same for a blocking send, if that is larger, as it is with UCX
 * @param sharedGapNanos how long each message occupies the shared resource, besides its bytes
 * @param sharedNanosPerByte the inverse of the bandwidth that all ranks of a node have together
 * @param pieces by ascending size, the first from 0 bytes
 */
public record Link(
        long eagerLimitBytes,
        long blockingEagerLimitBytes,
        double sharedGapNanos,
        double sharedNanosPerByte,
        List<Piece> pieces) {

    /**
     * LogGP's costs for messages from a size up to the next piece's.
     *
     * @param overheadNanos processor time for a message, at each end
     * @param gapNanos the least time between two messages of one rank, besides their bytes
     * @param nanosPerByte the inverse of one rank's bandwidth
     * @param overheadNanosPerByte the sender's processor time for each byte of an eager message
     */
    public record Piece(
            long fromBytes,
            double latencyNanos,
            double overheadNanos,
            double gapNanos,
            double nanosPerByte,
            double overheadNanosPerByte) {
        public Piece {
            Fields.atLeast("from_bytes", fromBytes, 0);
            Fields.cost("latency_ns", latencyNanos);
            Fields.cost("overhead_ns", overheadNanos);
            Fields.cost("gap_ns", gapNanos);
            Fields.cost("ns_per_byte", nanosPerByte);
            Fields.cost("overhead_ns_per_byte", overheadNanosPerByte);
        }
    }

    public Link {
        Fields.atLeast("eager_limit_bytes", eagerLimitBytes, 0);
        Fields.atLeast("blocking_eager_limit_bytes", blockingEagerLimitBytes, 0);
        Fields.cost("shared_gap_ns", sharedGapNanos);
        Fields.cost("shared_ns_per_byte", sharedNanosPerByte);
        pieces = List.copyOf(pieces);
        if (pieces.isEmpty() || pieces.getFirst().fromBytes != 0) {
            throw new RangeException("pieces", "must start with one whose \"from_bytes\" is 0");
        }
        for (int i = 1; i < pieces.size(); i++) {
            if (pieces.get(i).fromBytes <= pieces.get(i - 1).fromBytes) {
                throw new RangeException(
                        "pieces",
                        "must rise in \"from_bytes\", but " + pieces.get(i).fromBytes + " follows "
                                + pieces.get(i - 1).fromBytes);
            }
        }
    }

    /** A link with one eager limit for all sends. */
    public Link(long eagerLimitBytes, double sharedGapNanos, double sharedNanosPerByte, List<Piece> pieces) {
        this(eagerLimitBytes, 0, sharedGapNanos, sharedNanosPerByte, pieces);
    }

    /** The piece that holds a message size. */
    public Piece piece(long bytes) {
        int index = pieces.size() - 1;
        while (pieces.get(index).fromBytes > bytes) {
            index--;
        }
        return pieces.get(index);
    }

    /** The link with one eager limit for all sends. */
    public Link withEagerLimit(long bytes) {
        return withEagerLimits(bytes, 0);
    }

    public Link withEagerLimits(long bytes, long blockingBytes) {
        return new Link(bytes, blockingBytes, sharedGapNanos, sharedNanosPerByte, pieces);
    }
}
