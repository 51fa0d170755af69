package org.collsim.sim.engine;

import org.collsim.algorithm.Program;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;

/** A point-to-point benchmark on the same protocol code that times the collectives. */
final class PingPong {
    private static final int ROUND_TRIPS = 2;

    private PingPong() {}

    static double halfRoundTripNanos(Machine machine, boolean betweenNodes, long bytes) {
        EventQueue events = new EventQueue();
        Layout layout = new Layout(betweenNodes ? 1 : 2);
        Ranks ranks = new Ranks(layout, 2, 2);
        Pml pml = new Pml(machine, new OneNode(layout, 2, OneNode.Symmetry.NONE), ranks, events, null);
        // A rank with a message under way is not taken for one that has returned.
        ranks.get(0).underWay++;
        ranks.get(1).underWay++;
        for (int leg = 0; leg < 2 * ROUND_TRIPS; leg++) {
            RankState sender = ranks.get(leg % 2);
            RankState receiver = ranks.get(1 - leg % 2);
            pml.receive(receiver, sender.id, 0, bytes, Program.BLOCKING);
            pml.send(sender, receiver.id, 0, bytes, Program.BLOCKING, false);
            while (receiver.pending(Program.BLOCKING) > 0 && events.next()) {
                long envelope = pml.leave(events.first(), events.second());
                if (envelope != Network.QUEUED) {
                    pml.progress(ranks.get(Pml.rankOf(envelope)), envelope, events.second());
                }
            }
        }
        return ranks.get(0).clock / (2.0 * ROUND_TRIPS);
    }
}
