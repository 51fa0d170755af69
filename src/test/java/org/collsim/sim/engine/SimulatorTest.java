package org.collsim.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.collsim.sim.engine.TestMachines.NO_RENDEZVOUS;
import static org.collsim.sim.engine.TestMachines.SELECTOR;
import static org.collsim.sim.engine.TestMachines.flat;
import static org.collsim.sim.engine.TestMachines.link;
import static org.collsim.sim.engine.TestMachines.machine;
import static org.collsim.sim.engine.TestMachines.shared;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.collsim.algorithm.Program;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Contention;
import org.collsim.sim.machine.Machine.Correction;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.time.Prediction;
import org.junit.jupiter.api.Test;

class SimulatorTest {
    private static final Link FREE = link(NO_RENDEZVOUS, 0, 0, 0);

    private static Prediction predict(Machine machine, TunedAlgorithm algorithm, int ranks, int bytes) {
        return new Simulator(machine, SELECTOR)
                .predict(Call.of(algorithm.collective(), ranks, bytes, 1), Choice.of(algorithm));
    }

    @Test
    void aRendezvousHoldsTheSenderUntilTheDataIsFetched() {
        Prediction eager = predict(flat(link(1000, 100, 10, 1), 0), TunedAlgorithm.BCAST_BASIC_LINEAR, 2, 1000);
        assertThat(eager.finishNanos()).isEqualTo(1120);
        assertThat(eager.meanNanos()).isEqualTo((10 + 1120) / 2);

        Prediction large = predict(flat(link(999, 100, 10, 1), 0), TunedAlgorithm.BCAST_BASIC_LINEAR, 2, 1000);
        long receiver = 120 + (10 + 100) + (100 + 1000 + 10) + 10; // header, request, data, closing word
        assertThat(large.finishNanos()).isEqualTo(receiver + 110);
        assertThat(large.meanNanos()).isEqualTo(receiver + 110 / 2);
    }

    @Test
    void ranksOfANodeTakeTurnsOnItsNic() {
        Link network = shared(link(NO_RENDEZVOUS, 100, 0, 1), 1);
        Machine four = machine(4, link(NO_RENDEZVOUS, 5, 0, 0), network, 0);
        // Only the last round leaves the node, with four messages each way.
        assertThat(predict(four, TunedAlgorithm.ALLREDUCE_RECURSIVE_DOUBLING, 8, 1000)
                        .finishNanos())
                .isEqualTo(2 * 5 + 100 + 4 * 1000);
        // With a node each, all three rounds do, but nothing is shared.
        assertThat(predict(
                                four.withLayout(1, Machine.Mapping.CORE),
                                TunedAlgorithm.ALLREDUCE_RECURSIVE_DOUBLING,
                                8,
                                1000)
                        .finishNanos())
                .isEqualTo(3 * 1100);
    }

    @Test
    void receiversCopyAtOnceWithinANodeUntilMemoryIsTheLimit() {
        Link memory = link(0, 0, 0, 1);
        assertThat(predict(machine(9, memory, FREE, 0), TunedAlgorithm.BCAST_BASIC_LINEAR, 9, 1000)
                        .finishNanos())
                .isEqualTo(1000);
        assertThat(predict(machine(9, shared(memory, 0.5), FREE, 0), TunedAlgorithm.BCAST_BASIC_LINEAR, 9, 1000)
                        .finishNanos())
                .isEqualTo(8 * 500);
    }

    @Test
    void messagesAreTakenInAsTheyArriveAndNotAsTheyAreAskedFor() {
        // By node, the root's neighbour 2 is heard before rank 1, whose message the root asks for first.
        Machine machine = machine(2, link(NO_RENDEZVOUS, 10, 50, 0), link(NO_RENDEZVOUS, 1000, 50, 0), 0)
                .withLayout(2, Machine.Mapping.NODE);
        List<Integer> heard = new ArrayList<>();
        Call call = Call.of(Collective.GATHER, 3, 8, 1);
        Prediction prediction = new Simulator(machine, SELECTOR)
                .observe(
                        Execution.of(SELECTOR, call, Choice.of(TunedAlgorithm.GATHER_BASIC_LINEAR)),
                        (rank, activity, start, end, peer, bytes) -> {
                            if (activity == Activity.RECEIVE) {
                                heard.add(peer);
                            }
                        });
        assertThat(heard).containsExactly(2, 1);
        assertThat(prediction.finishNanos()).isEqualTo(1100);
    }

    @Test
    void aBlockingSendMayStayEagerForLonger() {
        Machine machine = flat(link(10, 100, 10, 1).withEagerLimits(10, 1000), 0);
        assertThat(predict(machine, TunedAlgorithm.GATHER_BASIC_LINEAR, 2, 1000).finishNanos())
                .isEqualTo(1120);
        // This one sends with isend.
        assertThat(predict(machine, TunedAlgorithm.BCAST_BASIC_LINEAR, 2, 1000).finishNanos())
                .isEqualTo(1460);
    }

    @Test
    void sendersOfANodeTakeTurnsOnTheReceiversQueue() {
        Machine machine = machine(5, FREE, FREE, 0).withContention(new Contention(100, 1, 0, 0, 0, 0));
        assertThat(predict(machine, TunedAlgorithm.GATHER_BASIC_LINEAR, 5, 10).meanNanos())
                .isEqualTo((110 + 220 + 330 + 440 + 440) / 5);
    }

    @Test
    void cachesSpareTheMemoryAndSharedBuffersLoadIt() {
        Machine fetching =
                machine(9, shared(link(0, 0, 0, 0), 1), FREE, 0).withContention(new Contention(0, 0, 2, 3000, 0, 0));
        assertThat(predict(fetching, TunedAlgorithm.BCAST_BASIC_LINEAR, 9, 1000).finishNanos())
                .isEqualTo(8 * 250);
        Machine eager = fetching.withLinks(shared(FREE, 1), FREE);
        assertThat(predict(eager, TunedAlgorithm.BCAST_BASIC_LINEAR, 9, 1000).finishNanos())
                .isEqualTo(8 * 2250);
    }

    @Test
    void aNicSlowsDownWithManyOpenSends() {
        Machine even = machine(8, FREE, shared(link(0, 100, 0, 0), 1), 0);
        Machine congested = even.withContention(new Contention(0, 0, 0, 0, 1, 1));
        assertThat(predict(congested, TunedAlgorithm.ALLTOALL_PAIRWISE, 16, 10_000))
                .isEqualTo(predict(even, TunedAlgorithm.ALLTOALL_PAIRWISE, 16, 10_000));
        assertThat((double) predict(congested, TunedAlgorithm.ALLTOALL_LINEAR, 16, 10_000)
                                .finishNanos()
                        / (double) predict(even, TunedAlgorithm.ALLTOALL_LINEAR, 16, 10_000)
                                .finishNanos())
                .isBetween(1.9, 2.0);
    }

    @Test
    void onlyTheAlgorithmsThatBuildDatatypesPayForThem() {
        Machine machine = new Machine(
                "test",
                "made up",
                1,
                Machine.Mapping.CORE,
                FREE,
                FREE,
                new Machine.Compute(0, 0, 0, 1000, 10),
                Machine.Skew.NONE,
                List.of());
        assertThat(predict(machine, TunedAlgorithm.ALLGATHERV_BRUCK, 8, 4).finishNanos())
                .isEqualTo(2 * (1010 + 1020 + 1040));
        assertThat(predict(machine, TunedAlgorithm.ALLGATHERV_NEIGHBOR, 8, 4).finishNanos())
                .isEqualTo(3 * 2 * 1020);
        assertThat(predict(machine, TunedAlgorithm.ALLGATHER_NEIGHBOR, 8, 4).finishNanos())
                .isLessThan(10);
    }

    @Test
    void refusesAtOnceWhatCannotFitInTheHeap() {
        // All 1.6 billion messages would be under way at once.
        assertThatThrownBy(() -> predict(MachineFile.standard(), TunedAlgorithm.ALLTOALL_LINEAR, 40_001, 1))
                .isInstanceOf(LimitException.class)
                .hasMessageContainingAll("it needs at least", "Java's heap has", "-Xmx");
    }

    @Test
    void skewIsSeededAndEachRankIsTimedFromItsOwnStart() {
        Machine.Skew skew = new Machine.Skew(1_000_000, 7);
        long lateness = Math.abs(skew.startNanos(0) - skew.startNanos(1));
        Machine machine = flat(link(NO_RENDEZVOUS, 100, 0, 0), 0).withSkew(skew);
        assertThat(lateness).isBetween(101L, 1_000_000L);
        assertThat(predict(machine, TunedAlgorithm.BARRIER_BRUCK, 2, 0).finishNanos())
                .isEqualTo(lateness + 100);
    }

    @Test
    void aCorrectionScalesOnlyItsAlgorithm() {
        Machine machine = flat(link(NO_RENDEZVOUS, 100, 0, 0), 0)
                .withCorrections(List.of(new Correction(Collective.BCAST, 6, 0, 0, 2.5)));
        assertThat(predict(machine, TunedAlgorithm.BCAST_BINOMIAL, 2, 8).finishNanos())
                .isEqualTo(250);
        assertThat(predict(machine, TunedAlgorithm.BCAST_BINARY_TREE, 2, 8).finishNanos())
                .isEqualTo(100);
    }

    @Test
    void failuresAreOutcomesAndNotTimes() {
        Simulator simulator = new Simulator(MachineFile.standard(), SELECTOR);
        assertThat(predict(MachineFile.standard(), TunedAlgorithm.BARRIER_TWO_PROC, 3, 0))
                .isEqualTo(new Prediction(Outcome.MPI_ERR_UNSUPPORTED_OPERATION, 0, 0, 0, 0));
        Call ordered = Call.of(Collective.ALLREDUCE, 4, 64, 4).withCommutative(false);
        assertThat(simulator
                        .predict(ordered, Choice.of(TunedAlgorithm.ALLREDUCE_RING))
                        .outcome())
                .isEqualTo(Outcome.WRONG);
        // One big element on the root and many small ones elsewhere: the root falls back, and the others do not.
        Call mixed = Call.of(Collective.BCAST, 4, 64, 1).withArguments(0, Arguments.of(1, 64));
        assertThat(simulator
                        .predict(mixed, Choice.of(TunedAlgorithm.BCAST_SCATTER_ALLGATHER))
                        .outcome())
                .isEqualTo(Outcome.MPI_ERR_TRUNCATE);
    }

    @Test
    void refusesARunPastTheLimitWithItsEstimate() {
        assertThatThrownBy(() -> new Simulator(MachineFile.standard(), SELECTOR, true)
                        .predict(
                                Call.of(Collective.ALLGATHER, 100_000, 1, 1), Choice.of(TunedAlgorithm.ALLGATHER_RING)))
                .isInstanceOf(LimitException.class)
                .hasMessageContainingAll("9,999,900,000 messages", "2,000,000,000");
    }

    /** Segments of different sizes, on links whose latency falls with size, would be truncated if any overtook. */
    @Property(tries = 400, seed = "1")
    void everyAlgorithmCompletesInOrderOnAnAwkwardMachine(
            @ForAll TunedAlgorithm algorithm,
            @ForAll @IntRange(min = 2, max = 24) int ranks,
            @ForAll @IntRange(min = 1, max = 700) int count,
            @ForAll @IntRange(min = 1, max = 5) int ranksPerNode,
            @ForAll @IntRange(max = 300) int eagerLimit,
            @ForAll @IntRange(max = 400) int segmentBytes) {
        Link link = new Link(
                eagerLimit,
                segmentBytes,
                3,
                0.5,
                List.of(new Link.Piece(0, 900, 0, 0, 0.1, 0), new Link.Piece(60, 20, 5, 40, 2, 0.1)));
        Machine machine = machine(ranksPerNode, link, link, 1)
                .withContention(new Contention(7, 0.1, 0.2, 100, 1, 4))
                .withSkew(new Machine.Skew(2000, count));
        Selector selector = Selector.of(Configuration.of("6.0"));
        Simulator simulator = new Simulator(machine, selector);
        Call call = Call.of(algorithm.collective(), algorithm.isTwoProc() ? 2 : ranks, count, 4);
        Choice choice = Choice.of(selector.release(), algorithm, 3, segmentBytes, ranksPerNode - 1);
        Prediction prediction = simulator.predict(call, choice);
        assertThat(prediction.outcome()).isEqualTo(Outcome.OK);
        assertThat(prediction.meanNanos()).isBetween(1L, prediction.finishNanos());
        Execution execution = simulator.execution(call, choice);
        Engine sparing = new Engine(
                machine,
                new OneNode(machine.layout(), call.commSize(), OneNode.Symmetry.NONE),
                true,
                rank -> Program.overlapping(execution.invocation(rank), rank, Loops.WHOLE),
                null,
                messages -> {});
        assertThat(sparing.run()).as("with waiting ranks suspended").isEqualTo(prediction);
    }
}
