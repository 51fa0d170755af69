package org.collsim.sim.verify;

import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.transport.Route.Peer;
import org.collsim.transport.Transports;

/**
 * The largest messages whose send completes before the receive is posted. They decide whether ranks that disagree hang.
 *
 * @param layout for a call that has none of its own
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

    boolean isEager(Call call, int source, int dest, long bytes) {
        if (source == dest) {
            return bytes <= selfBytes;
        }
        Layout nodes = call.layout().or(layout);
        boolean sameNode = nodes.nodeOf(source, call.commSize()) == nodes.nodeOf(dest, call.commSize());
        return bytes <= (sameNode ? sameNodeBytes : otherNodeBytes);
    }
}
