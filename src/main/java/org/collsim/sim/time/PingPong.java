package org.collsim.sim.time;

import org.collsim.algorithm.Program;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;

/** A point-to-point benchmark on the same protocol code that times the collectives. */
final class PingPong {
    private static final int ROUND_TRIPS = 2;

    private PingPong() {}

    static double halfRoundTripNanos(Machine machine, boolean betweenNodes, long bytes) {
        EventQueue events = new EventQueue();
        RankState[] ranks = RankState.place(new Layout(betweenNodes ? 1 : 2), 2);
        Pml pml = new Pml(machine, ranks, events, null);
        for (int leg = 0; leg < 2 * ROUND_TRIPS; leg++) {
            RankState sender = ranks[leg % 2];
            RankState receiver = ranks[1 - leg % 2];
            pml.receive(receiver, sender.id, 0, bytes, Program.BLOCKING);
            pml.send(sender, receiver.id, 0, bytes, 0, false);
            while (receiver.pending(Program.BLOCKING) > 0 && events.next()) {
                pml.progress(events.first(), events.second());
            }
        }
        return ranks[0].clock / (2.0 * ROUND_TRIPS);
    }
}
