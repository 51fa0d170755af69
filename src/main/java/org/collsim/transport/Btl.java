package org.collsim.transport;

import java.util.Optional;
import java.util.Set;

/**
 * One transport, with the parameters applied.
 *
 * @param name the component's name in this release
 * @param exclusivity of those that reach a peer, the highest wins and equals share the traffic
 * @param reach the peers that it can serve
 * @param needsDevice whether it withdraws on a node without its network
 * @param limits empty if the device sets them at run time
 */
public record Btl(String name, long exclusivity, Set<Peer> reach, boolean needsDevice, Optional<Limits> limits) {}
