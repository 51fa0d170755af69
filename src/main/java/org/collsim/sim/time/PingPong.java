package org.collsim.sim.time;

import org.collsim.algorithm.Program;
import org.collsim.sim.machine.Machine;

/** A point-to-point benchmark on the same protocol code that times the collectives. */
final class PingPong {
    private static final int ROUND_TRIPS = 2;

    private PingPong() {}

    static double halfRoundTripNanos(Machine machine, boolean betweenNodes, long bytes) {
        EventQueue events = new EventQueue();
        Pml pml = new Pml(machine.withLayout(betweenNodes ? 1 : 2, Machine.Mapping.CORE), 2, events, null);
        for (int leg = 0; leg < 2 * ROUND_TRIPS; leg++) {
            int sender = leg % 2;
            pml.receive(1 - sender, sender, 0, bytes, Program.BLOCKING);
            pml.send(sender, 1 - sender, 0, bytes, 0, false);
            while (pml.pending(1 - sender, Program.BLOCKING) > 0 && events.next()) {
                pml.progress(events.first(), events.second());
            }
        }
        return pml.clock(0) / (2.0 * ROUND_TRIPS);
    }
}
