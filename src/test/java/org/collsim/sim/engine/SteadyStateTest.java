package org.collsim.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_NEIGHBOR;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_SEGMENTED_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_PAIRWISE;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_BINARY_TREE;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_CHAIN;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_KNOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_PIPELINE;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SCATTER_ALLGATHER_RING;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SPLIT_BINARY_TREE;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_BINARY;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_CHAIN;
import static org.collsim.catalogue.TunedAlgorithm.REDUCE_SCATTER_RING;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Contention;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.time.Prediction;
import org.junit.jupiter.api.Test;

class SteadyStateTest {
    private static final Selector SELECTOR = Selector.of(Configuration.of("5.0.11"));

    @Provide
    Arbitrary<Machine> machines() {
        return Combinators.combine(
                        Arbitraries.of(MachineFile.SHIPPED),
                        Arbitraries.of(1, 2, 7, 16, 42),
                        Arbitraries.frequency(Tuple.of(5, Machine.Mapping.CORE), Tuple.of(1, Machine.Mapping.NODE)),
                        Arbitraries.of(0L, 0L, 500L, 20_000L),
                        Arbitraries.of(Contention.NONE, new Contention(200, 0.03, 0.01, 200_000, 0.5, 4000)))
                .as((name, ranksPerNode, mapping, skew, contention) -> MachineFile.find(name)
                        .withLayout(ranksPerNode, mapping)
                        .withSkew(new Machine.Skew(skew, 1))
                        .withContention(contention));
    }

    @Provide
    Arbitrary<TunedAlgorithm> rings() {
        return Arbitraries.of(
                ALLGATHER_RING,
                ALLGATHER_NEIGHBOR,
                ALLREDUCE_RING,
                ALLREDUCE_SEGMENTED_RING,
                REDUCE_SCATTER_RING,
                BCAST_SCATTER_ALLGATHER_RING);
    }

    @Provide
    Arbitrary<TunedAlgorithm> pipelines() {
        return Arbitraries.of(
                BCAST_CHAIN,
                BCAST_PIPELINE,
                BCAST_SPLIT_BINARY_TREE,
                BCAST_BINARY_TREE,
                BCAST_KNOMIAL,
                REDUCE_CHAIN,
                REDUCE_BINARY,
                REDUCE_BINOMIAL);
    }

    @Property(tries = 50, seed = "1")
    void ringsAreWithinOnePercent(
            @ForAll("machines") Machine machine,
            @ForAll("rings") TunedAlgorithm algorithm,
            @ForAll @IntRange(min = 130, max = 400) int ranks,
            @ForAll @IntRange(min = 9, max = 20) int countBits) {
        compare(
                machine,
                Call.of(algorithm.collective(), ranks, 1 << countBits, 4),
                Choice.of(SELECTOR.release(), algorithm, 0, 8192, 0));
    }

    @Property(tries = 80, seed = "2")
    void pipelinesAreWithinOnePercent(
            @ForAll("machines") Machine machine,
            @ForAll("pipelines") TunedAlgorithm algorithm,
            @ForAll @IntRange(min = 2, max = 90) int ranks,
            @ForAll @IntRange(min = 7, max = 16) int segmentBits,
            @ForAll @IntRange(min = 300, max = 1500) int segments) {
        Call call = Call.of(algorithm.collective(), ranks, (segments << segmentBits) / 4 - ranks, 4)
                .withRoot(segments % ranks);
        compare(machine, call, Choice.of(SELECTOR.release(), algorithm, 3, 1 << segmentBits, segments % 3));
    }

    @Provide
    Arbitrary<TunedAlgorithm> exchanges() {
        return Arbitraries.of(Stream.of(TunedAlgorithm.values())
                .filter(each ->
                        TunedAlgorithm.of(SELECTOR.release(), each.collective()).contains(each)
                                && !each.isTwoProc()
                                && (!each.collective().isRooted() || each == BCAST_SCATTER_ALLGATHER_RING))
                .toList());
    }

    @Property(tries = 200, seed = "3")
    void oneNodeIsWithinTwoPercentOfAll(
            @ForAll("machines") Machine machine,
            @ForAll("exchanges") TunedAlgorithm algorithm,
            @ForAll @IntRange(min = 64, max = 300) int ranks,
            @ForAll @IntRange(max = 15) int countBits,
            @ForAll boolean powerOfTwo) {
        int perNode = machine.ranksPerNode();
        Machine even = machine.withSkew(Machine.Skew.NONE);
        Simulator exact = new Simulator(even, SELECTOR, true);
        int nodes = Math.max(2, ranks / perNode);
        Execution execution = exact.execution(
                Call.of(
                        algorithm.collective(),
                        perNode * (powerOfTwo ? Integer.highestOneBit(nodes) : nodes),
                        1 << countBits,
                        4),
                Choice.of(SELECTOR.release(), algorithm, 2, 0, countBits % 3 * 4));
        Optional<Prediction> folded = new Timing(even, execution, even.layout(), _ -> {}).folded();
        folded.ifPresent(prediction -> assertClose(prediction, exact.time(execution), 2));
        Statistics.collect(folded.isPresent());
        Statistics.coverage(cases -> cases.check(true).percentage(share -> share > 30));
    }

    @Test
    void aRingAfterAScatterIsTimedOnOneNode() {
        Machine machine = MachineFile.standard();
        Call call = Call.ofBytes(Collective.BCAST, 2048, 256 << 10);
        Simulator exact = new Simulator(machine, SELECTOR, true);
        Execution execution = exact.execution(call, Choice.of(BCAST_SCATTER_ALLGATHER_RING));
        assertClose(
                new Timing(machine, execution, machine.layout(), _ -> {})
                        .folded()
                        .orElseThrow(),
                exact.time(execution),
                2);
    }

    @Test
    void unequalNodesAndUnevenStartsAreNotTimedOnOneNode() {
        Machine machine = MachineFile.standard();
        BiFunction<Machine, Integer, Optional<Prediction>> folded = (on, ranks) -> new Timing(
                        on,
                        new Simulator(on, SELECTOR)
                                .execution(Call.ofBytes(Collective.ALLTOALL, ranks, 8), Choice.of(ALLTOALL_PAIRWISE)),
                        on.layout(),
                        _ -> {})
                .folded();
        assertThat(folded.apply(machine, 256)).isPresent();
        assertThat(folded.apply(machine, 255)).isEmpty();
        assertThat(folded.apply(machine.withSkew(new Machine.Skew(1000, 1)), 256))
                .isEmpty();
    }

    private static void compare(Machine machine, Call call, Choice choice) {
        Simulator exact = new Simulator(machine, SELECTOR, true);
        Execution execution = exact.execution(call, choice);
        Optional<Prediction> steady = new Timing(machine, execution, machine.layout(), _ -> {}).steady();
        steady.ifPresent(prediction -> assertClose(prediction, exact.time(execution), 1));
        Statistics.collect(steady.isPresent());
        Statistics.coverage(cases -> cases.check(true).percentage(share -> share > 15));
    }

    private static void assertClose(Prediction steady, Prediction exact, int percent) {
        assertThat(steady.extrapolated()).isTrue();
        assertThat(exact.extrapolated()).isFalse();
        assertThat(steady.finishNanos()).isCloseTo(exact.finishNanos(), withinPercentage(percent));
        assertThat(steady.meanNanos()).isCloseTo(exact.meanNanos(), withinPercentage(percent));
        assertThat(steady.messages()).isEqualTo(exact.messages());
    }

    @Test
    void hansPipelineSettlesToo() {
        Machine machine = MachineFile.standard().withLayout(8, Machine.Mapping.CORE);
        Call call = Call.ofBytes(Collective.ALLREDUCE, 128, 64 << 20);
        assertClose(
                new Simulator(machine, SELECTOR).predict(call),
                new Simulator(machine, SELECTOR, true).predict(call),
                1);
    }

    @Test
    void whatDoesNotSettleIsSimulatedToItsEnd() {
        Simulator simulator = new Simulator(MachineFile.standard(), SELECTOR);
        Simulator exact = new Simulator(MachineFile.standard(), SELECTOR, true);
        // Each round of the first has other peers; the second is over before it is full.
        for (Choice choice : List.of(Choice.of(ALLTOALL_PAIRWISE), new Choice(BCAST_PIPELINE, 0, 65_536, 0))) {
            Call call = Call.ofBytes(choice.algorithm().collective(), 600, 24 << 20);
            assertThat(simulator.predict(call, choice)).isEqualTo(exact.predict(call, choice));
        }
    }
}
