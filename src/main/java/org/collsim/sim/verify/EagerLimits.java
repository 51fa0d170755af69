package org.collsim.sim.verify;

import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.transport.Peer;
import org.collsim.transport.Transports;

/**
 * The largest messages whose send completes before the receive is posted. They decide whether ranks that disagree hang.
 *
 * @param layout consecutive ranks share a node; if it is not known, all do
 */
public record EagerLimits(long selfBytes, long sameNodeBytes, long otherNodeBytes, Layout layout) {
    /** Every send waits for its receive, which a correct MPI program must survive. */
    public static final EagerLimits RENDEZVOUS = new EagerLimits(-1, -1, -1, Layout.UNKNOWN);

    /** Those of the transports that the parameters choose. Where they are not known, only empty messages are eager. */
    public static EagerLimits of(Configuration configuration) {
        Transports transports = Transports.of(configuration.parameters());
        return new EagerLimits(
                transports.eagerPayloadBytes(Peer.SELF).orElse(0),
                transports.eagerPayloadBytes(Peer.SAME_NODE).orElse(0),
                transports.eagerPayloadBytes(Peer.OTHER_NODE).orElse(0),
                configuration.layout());
    }

    boolean isEager(int source, int dest, long bytes) {
        if (source == dest) {
            return bytes <= selfBytes;
        }
        boolean sameNode = !layout.isKnown() || source / layout.ranksPerNode() == dest / layout.ranksPerNode();
        return bytes <= (sameNode ? sameNodeBytes : otherNodeBytes);
    }
}
