package org.collsim.sim.engine;

import java.util.OptionalLong;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;
import org.collsim.transport.Route.Peer;
import org.collsim.transport.Transports;

/** Lets a job's MCA parameters override a machine's eager limits. */
public final class TransportLimits {
    private TransportLimits() {}

    /**
     * The machine with the limits of the transports that the parameters give. A link keeps its own unless they list the
     * transports or change its limit, since otherwise the job may well run on UCX, of which they say nothing.
     */
    public static Machine apply(Parameters parameters, Machine machine) {
        if (parameters.settings().isEmpty()) {
            return machine;
        }
        Transports given = Transports.of(parameters);
        Transports usual = Transports.of(Parameters.none(parameters.release()));
        boolean listed = parameters.find("btl").filter(Setting::isExplicit).isPresent();
        return machine.withLinks(
                link(machine.withinNode(), Peer.SAME_NODE, given, usual, listed),
                link(machine.betweenNodes(), Peer.OTHER_NODE, given, usual, listed));
    }

    private static Link link(Link own, Peer peer, Transports given, Transports usual, boolean listed) {
        OptionalLong limit = given.eagerPayloadBytes(peer);
        boolean stated = listed || !limit.equals(usual.eagerPayloadBytes(peer));
        return stated && limit.isPresent() ? own.withEagerLimit(limit.getAsLong()) : own;
    }
}
