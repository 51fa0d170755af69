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
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;

/** Finds a call's long loops, and whether their rounds are alike, from the steps of a few ranks and without timing them. */
final class Loops {
    static final IntUnaryOperator WHOLE = rounds -> 0;

    /** A shorter loop is not worth cutting. */
    static final int MIN_ROUNDS = 128;

    /** Loops whose lengths differ by no more than this work together, as the stages of a pipeline do. */
    private static final int SLACK = 3;

    /** Once a node has so many sends open, each further one costs the same. */
    private static final int SATURATING_SENDS = 1 << 16;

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
    private final OneNode fold;
    private final Layout layout;
    private final ProgramSource programs;
    private final int[] sample;
    private final SortedSet<Integer> lengths = new TreeSet<>();
    private final Tally whole;

    /** Opens a rank's program without so many rounds of each loop. */
    interface ProgramSource {
        Program of(int rank, IntUnaryOperator skipped);
    }

    /** Steps of the golden ratio spread these ranks over the job and over the places within a node. */
    static IntStream sample(int root, int size) {
        return IntStream.range(0, SAMPLED_RANKS).map(i -> (int) ((root + i * 0.6180339887 * size) % size));
    }

    Loops(Machine machine, OneNode fold, int root, ProgramSource programs) {
        this.machine = machine;
        this.fold = fold;
        this.programs = programs;
        layout = fold.layout();
        sample = sample(root, fold.size())
                .limit(fold.copies() > 1 ? SAMPLED_RANKS / 4 : SAMPLED_RANKS)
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

    /** Leaves so many rounds out of the loops of about that length, and if they {@link #postBursts}, the same share out of shorter ones. */
    IntUnaryOperator cut(int length, int skipped) {
        return rounds -> Math.abs(rounds - length) <= SLACK
                ? skipped
                : postBursts() && rounds < length && rounds >= length / 16
                        ? (int) ((long) skipped * rounds / length)
                        : 0;
    }

    /** Whether the loops post their sends without waiting, on one node that stands for all. Its NIC or memory then sets the pace. */
    boolean postBursts() {
        return fold.copies() > 1 && whole.burst >= MIN_ROUNDS;
    }

    /** Whether the rounds that the second cut leaves out are like those that only the first does, in peers and in costs. */
    boolean areAlike(int length, int moreSkipped, int skipped) {
        Tally shorter = tally(cut(length, moreSkipped));
        Tally longer = tally(cut(length, skipped));
        double reach = (double) skipped / (moreSkipped - skipped);
        double expected = longer.nanos + (longer.nanos - shorter.nanos) * reach;
        return shorter.peers == whole.peers
                && (shorter.burst == whole.burst
                        || (postBursts()
                                && shorter.burst * layout.ranksPerNode()
                                        >= Math.max(
                                                SATURATING_SENDS,
                                                20 * machine.contention().nicFlows())))
                && Math.abs(expected - whole.nanos) <= TOLERANCE * whole.nanos;
    }

    private Tally tally(IntUnaryOperator skipped) {
        Tally tally = new Tally();
        for (int rank : sample) {
            BitSet peers = new BitSet();
            add(tally, rank, peers, programs.of(rank, skipped));
            tally.peers += peers.cardinality();
        }
        return tally;
    }

    private void add(Tally tally, int rank, BitSet peers, Program program) {
        int node = layout.nodeOf(rank, fold.size());
        long burst = 0;
        for (StepKind step = program.next(); step != StepKind.DONE; step = program.next()) {
            tally.steps++;
            switch (step) {
                case SEND, ISEND -> {
                    tally.burst = Math.max(tally.burst, step == StepKind.ISEND ? ++burst : 0);
                    boolean within = layout.nodeOf(program.peer(), fold.size()) == node;
                    tally.nanos += nanos(within ? machine.withinNode() : machine.betweenNodes(), program.bytes());
                    peers.set(fold.standIn(program.peer()));
                }
                case COPY, REDUCE -> tally.nanos += workNanos(machine, step, program.bytes());
                case START -> add(tally, rank, peers, program.started());
                case WAIT -> burst = 0;
                case WAIT_ANY -> tally.waitsForAny = true;
                default -> {}
            }
        }
    }

    static double workNanos(Machine machine, StepKind step, long bytes) {
        return bytes
                * (step == StepKind.COPY
                        ? machine.compute().copyNanosPerByte()
                        : machine.compute().reduceNanosPerByte());
    }

    static double nanos(Link link, long bytes) {
        Link.Piece piece = link.piece(bytes);
        return piece.latencyNanos()
                + 2 * piece.overheadNanos()
                + bytes * (piece.nanosPerByte() + piece.overheadNanosPerByte());
    }
}
