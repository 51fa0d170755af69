package org.collsim.sim.engine;

import java.util.List;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;

/** Machines with round numbers, so that times can be worked by hand. */
final class TestMachines {
    static final Selector SELECTOR = Selector.of(Configuration.of("4.1.6"));
    static final long NO_RENDEZVOUS = Long.MAX_VALUE;

    private TestMachines() {}

    /** A link with no gap per message and nothing shared. */
    static Link link(long eagerLimitBytes, double latency, double overhead, double perByte) {
        return new Link(eagerLimitBytes, 0, 0, List.of(new Link.Piece(0, latency, overhead, 0, perByte, 0)));
    }

    static Link shared(Link link, double nanosPerByte) {
        return new Link(link.eagerLimitBytes(), 0, nanosPerByte, link.pieces());
    }

    /** Copies are free. */
    static Machine machine(int ranksPerNode, Link within, Link between, double reducePerByte) {
        return new Machine(
                "test",
                "made up",
                ranksPerNode,
                Machine.Mapping.CORE,
                within,
                between,
                new Machine.Compute(0, reducePerByte, 0),
                Machine.Skew.NONE,
                List.of());
    }

    static Machine flat(Link between, double reducePerByte) {
        return machine(1, link(0, 0, 0, 0), between, reducePerByte);
    }
}
