package org.collsim.sim.engine;

import static java.util.Comparator.comparingLong;

import java.util.BitSet;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.mpi.Layout;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;

/** Finds a call's long loops, and whether their rounds are alike, from the steps of a few ranks and without timing them. */
final class Loops {
    static final IntUnaryOperator WHOLE = rounds -> 0;

    /** A shorter loop is not worth cutting. */
    static final int MIN_ROUNDS = 128;

    /** Loops whose lengths differ by no more than this work together, as the stages of a pipeline do. */
    private static final int SLACK = 3;

    private static final int SAMPLED_RANKS = 16;
    private static final double TOLERANCE = 0.004;

    /** What the sampled ranks' steps would cost with nobody in their way. */
    private static final class Tally {
        double nanos;
        long peers;
        long steps;

        /** The most sends that a rank posts between two waits. */
        long burst;

        boolean waitsForAny;
    }

    private final Machine machine;
    private final Execution execution;
    private final Layout layout;
    private final int[] sample;
    private final SortedSet<Integer> lengths = new TreeSet<>();
    private final Tally whole;

    Loops(Machine machine, Execution execution, Layout layout) {
        this.machine = machine;
        this.execution = execution;
        this.layout = layout;
        // Steps of the golden ratio spread the ranks over the job and over the places within a node.
        sample = IntStream.range(0, SAMPLED_RANKS)
                .map(i -> (int) ((execution.call().root() + i * 0.6180339887 * execution.size()) % execution.size()))
                .toArray();
        whole = tally(rounds -> {
            if (rounds >= MIN_ROUNDS) {
                lengths.add(rounds);
            }
            return 0;
        });
    }

    /** The rounds of the loops that hold most of the steps. */
    Optional<Integer> longest() {
        return whole.waitsForAny || lengths.size() > 4 * SAMPLED_RANKS
                ? Optional.empty()
                : lengths.stream().min(comparingLong(rounds -> tally(cut(rounds, rounds - 4 * SLACK)).steps));
    }

    /** Leaves so many rounds out of the loops of about that length. */
    static IntUnaryOperator cut(int length, int skipped) {
        return rounds -> Math.abs(rounds - length) <= SLACK ? skipped : 0;
    }

    /** Whether the rounds that the second cut leaves out are like those that only the first does, in peers and in costs. */
    boolean areAlike(int length, int moreSkipped, int skipped) {
        Tally shorter = tally(cut(length, moreSkipped));
        Tally longer = tally(cut(length, skipped));
        double reach = (double) skipped / (moreSkipped - skipped);
        double expected = longer.nanos + (longer.nanos - shorter.nanos) * reach;
        return shorter.peers == whole.peers
                && shorter.burst == whole.burst
                && Math.abs(expected - whole.nanos) <= TOLERANCE * whole.nanos;
    }

    private Tally tally(IntUnaryOperator skipped) {
        Tally tally = new Tally();
        for (int rank : sample) {
            BitSet peers = new BitSet();
            add(tally, rank, peers, Program.overlapping(execution.invocation(rank), rank, skipped));
            tally.peers += peers.cardinality();
        }
        return tally;
    }

    private void add(Tally tally, int rank, BitSet peers, Program program) {
        int node = layout.nodeOf(rank, execution.size());
        long burst = 0;
        for (StepKind step = program.next(); step != StepKind.DONE; step = program.next()) {
            tally.steps++;
            switch (step) {
                case SEND, ISEND -> {
                    tally.burst = Math.max(tally.burst, step == StepKind.ISEND ? ++burst : 0);
                    boolean within = layout.nodeOf(program.peer(), execution.size()) == node;
                    tally.nanos += nanos(within ? machine.withinNode() : machine.betweenNodes(), program.bytes());
                    peers.set(program.peer());
                }
                case REDUCE ->
                    tally.nanos += program.bytes() * machine.compute().reduceNanosPerByte();
                case COPY -> tally.nanos += program.bytes() * machine.compute().copyNanosPerByte();
                case START -> add(tally, rank, peers, program.started());
                case WAIT -> burst = 0;
                case WAIT_ANY -> tally.waitsForAny = true;
                default -> {}
            }
        }
    }

    private static double nanos(Link link, long bytes) {
        Link.Piece piece = link.piece(bytes);
        return piece.latencyNanos()
                + 2 * piece.overheadNanos()
                + bytes * (piece.nanosPerByte() + piece.overheadNanosPerByte());
    }
}
