package org.collsim.transport;

import java.util.Optional;
import java.util.Set;
import org.collsim.transport.Route.Peer;

/**
 * One transport, with the parameters applied.
 *
 * @param name the component's name in this release
 * @param exclusivity of those that reach a peer, the highest wins and equals share the traffic
 * @param reach the peers that it can serve
 * @param needsDevice whether it withdraws on a node without its network
 * @param limits empty if the device sets them at run time
 */
public record Btl(String name, long exclusivity, Set<Peer> reach, boolean needsDevice, Optional<Limits> limits) {
    /**
     * The sizes by which pml/ob1 sends over one transport.
     *
     * @param eagerLimitBytes {@code btl_NAME_eager_limit}, which includes the header
     * @param rndvEagerLimitBytes {@code btl_NAME_rndv_eager_limit}
     * @param maxSendBytes {@code btl_NAME_max_send_size}, which includes a smaller header; 0 is no limit
     * @param headerBytes what ob1 reserves out of the eager limit
     */
    public record Limits(long eagerLimitBytes, long rndvEagerLimitBytes, long maxSendBytes, int headerBytes) {
        static final int FRAGMENT_HEADER_BYTES = 32;

        /** The largest message whose send completes before its receive is posted. */
        public long eagerPayloadBytes() {
            return eagerLimitBytes - headerBytes;
        }

        /** The data that goes with the first header of a larger message. */
        public long firstFragmentBytes() {
            return Math.min(eagerPayloadBytes(), rndvEagerLimitBytes);
        }

        /** The most data in each fragment after the first. */
        public long laterFragmentBytes() {
            return maxSendBytes > FRAGMENT_HEADER_BYTES ? maxSendBytes - FRAGMENT_HEADER_BYTES : Long.MAX_VALUE;
        }
    }
}
