package org.collsim.sim.engine;

import java.util.function.IntFunction;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;

/**
 * Lets the first node stand for all. In a ring, a pairwise exchange or recursive doubling on equal nodes, every node does the same
 * but for the numbers of its peers. So a message that leaves the first node is handed to the rank that has the receiver's place
 * there, as if its sender were the one from which that rank expects it.
 */
record OneNode(Layout layout, int size, Symmetry symmetry) {
    /** How the peers of one node's ranks follow from those of another's. */
    enum Symmetry {
        NONE,
        SHIFT,
        XOR
    }

    /** The share by which the costs of two ranks' steps may differ, as with blocks of unequal size. */
    private static final double TOLERANCE = 0.01;

    /** How many nodes each simulated one stands for. */
    int copies() {
        return symmetry == Symmetry.NONE ? 1 : layout.nodes(size);
    }

    int simulatedRanks() {
        return size / copies();
    }

    /** The rank that is simulated in place of this one. */
    int standIn(int rank) {
        return symmetry == Symmetry.NONE ? rank : rank % layout.ranksPerNode();
    }

    /** What a rank's peer is to that rank's stand-in. */
    int peerOfStandIn(int rank, int peer) {
        return switch (symmetry) {
            case NONE -> peer;
            case SHIFT -> Math.floorMod(peer - rank + standIn(rank), size);
            case XOR -> peer ^ rank ^ standIn(rank);
        };
    }

    /** Whether a rank sends the same messages as its stand-in, at nearly the same costs. */
    boolean holdsFor(int rank, IntFunction<Program> programOf, Machine machine) {
        Program own = programOf.apply(rank);
        Program other = programOf.apply(standIn(rank));
        double[] workNanos = new double[2];
        double nanos = 0;
        double differenceNanos = 0;
        while (true) {
            StepKind step = pastWork(own, machine, workNanos, 0);
            if (step != pastWork(other, machine, workNanos, 1) || step == StepKind.START || step == StepKind.FAIL) {
                return false;
            }
            if (step == StepKind.DONE) {
                return nanos > 0
                        && differenceNanos + Math.abs(workNanos[0] - workNanos[1])
                                <= TOLERANCE * (nanos + workNanos[0]);
            }
            boolean sends = step == StepKind.SEND || step == StepKind.ISEND;
            if ((sends || step == StepKind.RECV || step == StepKind.IRECV)
                    && (own.peer() == Program.ANY_SOURCE || peerOfStandIn(rank, own.peer()) != other.peer())) {
                return false;
            }
            if (sends) {
                Link link = layout.nodeOf(other.peer(), size) == 0 ? machine.withinNode() : machine.betweenNodes();
                double cost = Loops.nanos(link, own.bytes());
                nanos += cost;
                differenceNanos += own.bytes() == other.bytes() ? 0 : Math.abs(cost - Loops.nanos(link, other.bytes()));
            }
        }
    }

    private static StepKind pastWork(Program program, Machine machine, double[] nanos, int index) {
        StepKind step = program.next();
        for (; step == StepKind.COPY || step == StepKind.REDUCE; step = program.next()) {
            nanos[index] += Loops.workNanos(machine, step, program.bytes());
        }
        return step;
    }
}
