package org.collsim.sim.engine;

import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.collsim.algorithm.Program;
import org.collsim.mpi.Layout;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Loops.ProgramSource;
import org.collsim.sim.engine.OneNode.Symmetry;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.jspecify.annotations.Nullable;

/** The ways to time one call: exactly, or from fewer nodes or fewer rounds. */
record Timing(Machine machine, Execution execution, Layout layout, LongConsumer progress) {
    /** A few ranks' steps are read to their end before anything is left out. */
    private static final long MAX_MESSAGES_PER_RANK = 1 << 25;

    private static final int LEAST_FOLDED_NODES = 2;
    /** By what share of the result the ranks may enter a ring at different times. */
    private static final double SPREAD = 0.01;

    Prediction exact(Activity.@Nullable Listener observer) {
        return engine(fold(Symmetry.NONE), this::program, Loops.WHOLE, observer).run();
    }

    /** From a steady state. */
    Optional<Prediction> steady() {
        return steady(fold(Symmetry.NONE), this::program);
    }

    /** From the first node alone. */
    Optional<Prediction> folded() {
        int size = execution.size();
        if (!isPlain()
                || machine.skew().maxNanos() > 0
                || layout.nodes(size) < LEAST_FOLDED_NODES
                || !layout.isEven(size)
                || !isInOrder()) {
            return Optional.empty();
        }
        return folded(Symmetry.SHIFT, this::program)
                .or(() -> Integer.bitCount(size) == 1 ? folded(Symmetry.XOR, this::program) : Optional.empty())
                .or(() -> folded(
                                Symmetry.SHIFT,
                                (rank, skipped) -> program(rank, skipped).cutAtLoop(size - 1, false))
                        .flatMap(this::afterLeadIn));
    }

    private Optional<Prediction> folded(Symmetry symmetry, ProgramSource programs) {
        OneNode fold = fold(symmetry);
        int size = fold.size();
        // The root and the ranks at the ends of a node are the likeliest to differ.
        if (execution.estimatedMessages() / fold.copies() > Simulator.MAX_MESSAGES
                || !IntStream.concat(
                                IntStream.of(size - 1, layout.ranksPerNode()),
                                Loops.sample(execution.call().root(), size).limit(6))
                        .allMatch(rank -> fold.holdsFor(rank, each -> programs.of(each, Loops.WHOLE), machine))) {
            return Optional.empty();
        }
        return steady(fold, programs).or(() -> {
            Engine engine = engine(fold, programs, Loops.WHOLE, null);
            return Optional.of(engine.run()).filter(run -> run.outcome() == OK && engine.matchedAll());
        });
    }

    /** Adds what comes before a ring, such as a scatter. Each rank of a ring waits for all others, so the last to enter it sets the start. */
    private Optional<Prediction> afterLeadIn(Prediction ring) {
        // A ring whose sends wait for their receives keeps the offsets with which its ranks enter, and goes at another
        // pace.
        if (execution.estimatedMessages() - ring.messages() > ring.messages() / 8
                || ring.bytes() / ring.messages()
                        > Math.min(
                                machine.withinNode().eagerLimitBytes(),
                                machine.betweenNodes().eagerLimitBytes())) {
            return Optional.empty();
        }
        Prediction lead = engine(
                        fold(Symmetry.NONE),
                        (rank, skipped) -> program(rank, skipped).cutAtLoop(execution.size() - 1, true),
                        Loops.WHOLE,
                        null)
                .run();
        return Optional.of(new Prediction(
                        OK,
                        lead.finishNanos() + ring.finishNanos(),
                        lead.finishNanos() + ring.meanNanos(),
                        lead.messages() + ring.messages(),
                        lead.bytes() + ring.bytes(),
                        true))
                .filter(sum -> lead.outcome() == OK
                        && sum.bytes() >= 0
                        && lead.finishNanos() - lead.meanNanos() <= SPREAD * sum.meanNanos());
    }

    private Optional<Prediction> steady(OneNode fold, ProgramSource programs) {
        long messages = execution.estimatedMessages();
        return isPlain() && messages / fold.size() >= Loops.MIN_ROUNDS / 2 && isInOrder()
                ? SteadyState.predict(
                        new Loops(machine, fold, execution.call().root(), programs),
                        fold.size(),
                        messages / fold.copies(),
                        skipped -> engine(fold, programs, skipped, null))
                : Optional.empty();
    }

    /** A call that may fail, or whose ranks pass different arguments, could go wrong in a part that is left out. */
    private boolean isPlain() {
        return execution.estimatedMessages() / execution.size() <= MAX_MESSAGES_PER_RANK
                && execution.call().isUniform()
                && Set.of(OK, WRONG).containsAll(execution.tree().outcomes());
    }

    /** Where ranks are dealt round the nodes, their turns on the NICs drift apart, which a smaller run does not show. */
    private boolean isInOrder() {
        return layout.isConsecutive(execution.size()) || layout.ranksPerNode() == 1;
    }

    private OneNode fold(Symmetry symmetry) {
        return new OneNode(layout, execution.size(), symmetry);
    }

    private Program program(int rank, IntUnaryOperator skipped) {
        return Program.overlapping(execution.invocation(rank), rank, skipped);
    }

    private Engine engine(
            OneNode fold, ProgramSource programs, IntUnaryOperator skipped, Activity.@Nullable Listener observer) {
        return new Engine(
                machine,
                fold,
                observer == null && fold.simulatedRanks() > Engine.MANY_RANKS,
                rank -> programs.of(rank, skipped),
                observer,
                progress);
    }
}
