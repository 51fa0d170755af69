package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.trait.MessageTrait;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.testkit.Any;
import org.collsim.testkit.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Running an algorithm and looking it up in the catalogue are independent, and must agree. */
class AlgorithmsTest {
    @Provide
    Arbitrary<Job> jobs() {
        return Arbitraries.oneOf(Stream.of(TunedAlgorithm.values())
                .map(algorithm -> Scenario.of(algorithm, 1, 200))
                .collect(Collectors.toList()));
    }

    @Property(tries = 3000, seed = "20091005")
    void everyCallEndsAsExplained(@ForAll("jobs") Job job) {
        assertEndsAsExplained(job);
    }

    /** Most exceptions in the catalogue concern a handful of ranks. */
    @ParameterizedTest
    @EnumSource
    void smallCallsEndAsExplained(TunedAlgorithm algorithm) {
        Any.samples(Scenario.of(algorithm, 2, 6), 150, algorithm.name().hashCode())
                .forEach(AlgorithmsTest::assertEndsAsExplained);
    }

    private static void assertEndsAsExplained(Job scenario) {
        Selector selector = Selector.of(scenario.configuration());
        Execution execution = Execution.of(selector, scenario.call());
        Set<Outcome> explained = Explanation.of(selector, scenario.call()).outcomes();
        // Only an overflow and two faults of old releases leave the outcome open.
        boolean open = explained.size() > 1
                && (execution
                                .tree()
                                .failure()
                                .flatMap(CallTree.CallFailure::hazard)
                                .equals(Optional.of(Hazard.COUNT_OVERFLOW))
                        || !selector.release().has(MessageTrait.TWO_PROC_CHECKS_SIZE)
                        || selector.release().has(MessageTrait.LINEAR_SYNC_SHIFTS_REQUESTS));
        for (EagerLimits limits : List.of(EagerLimits.of(scenario.configuration()), EagerLimits.RENDEZVOUS)) {
            Verdict verdict = Verifier.verify(execution, limits);
            if (open) {
                assertThat(verdict.outcome()).as("%s", scenario).isIn(explained);
            } else {
                assertThat(explained).as("%s %s", scenario, verdict.problems()).containsExactly(verdict.outcome());
            }
            assertThat(verdict.problems().isEmpty()).as("%s", scenario).isEqualTo(verdict.outcome() == Outcome.OK);
            if (verdict.outcome() == Outcome.OK) {
                assertThat(verdict.strayMessages()).as("%s", scenario).isZero();
                assertThat(execution.estimatedMessages()).as("%s", scenario).isGreaterThanOrEqualTo(verdict.messages());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theEstimateIsCloseWhenEveryBlockHasData(TunedAlgorithm algorithm) {
        for (int ranks : algorithm.isTwoProc() ? List.of(2) : List.of(33, 64, 100)) {
            Execution execution = forced("6.0", algorithm, Call.of(algorithm.collective(), ranks, 10_000, 4), 128);
            long messages = Verifier.verify(execution, EagerLimits.RENDEZVOUS).messages();
            assertThat(execution.estimatedMessages()).isBetween(messages, messages + messages / 4);
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {"BCAST_.*", "GATHER_.*"},
            mode = EnumSource.Mode.MATCH_ANY)
    void differentCountsForTheSameBytesFailOnlyWhereTheCatalogueSays(TunedAlgorithm algorithm) {
        Call plain = Call.of(algorithm.collective(), 6, 60, 4);
        for (int segmentBytes : List.of(0, 16)) {
            Execution execution = forced("5.0", algorithm, plain.withArguments(2, Arguments.of(1, 240)), segmentBytes);
            Choice choice = Choice.of(execution.release(), algorithm, 3, segmentBytes, 2);
            assertThat(Verifier.verify(execution, EagerLimits.RENDEZVOUS).outcome() != Outcome.OK)
                    .isEqualTo(choice.needsEqualCounts(execution.release()));
        }
    }

    @Test
    void aVectorTooLongForOneReduceIsReducedBlockByBlock() {
        Call call = Call.of(Collective.REDUCE_SCATTER_BLOCK, 5, 1 << 30, 8).withCommutative(false);
        for (Call variant : List.of(call, call.inPlace())) {
            Execution execution = forced("5.0", TunedAlgorithm.REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING, variant, 0);
            assertThat(execution.tree().part(0).executed())
                    .contains(Choice.of(TunedAlgorithm.REDUCE_SCATTER_BLOCK_BASIC_LINEAR));
            assertThat(execution.tree().part(0).nested())
                    .singleElement()
                    .extracting(nested -> nested.call().common().recvCount())
                    .isEqualTo(1 << 30);
            assertThat(Verifier.verify(execution, EagerLimits.RENDEZVOUS).outcome())
                    .isEqualTo(Outcome.OK);
        }
    }

    @Test
    void anAllgatherTooLongForOneCountIsBroadcastInLargerElements() {
        Execution execution =
                forced("5.0", TunedAlgorithm.ALLGATHER_LINEAR, Call.of(Collective.ALLGATHER, 4, 1 << 30, 2), 0);
        assertThat(execution.tree().part(1).nested().get(1).call().common()).isEqualTo(Arguments.of(1 << 30, 8));
        assertThat(Verifier.verify(execution, EagerLimits.RENDEZVOUS).outcome()).isEqualTo(Outcome.OK);
    }

    private static Execution forced(String version, TunedAlgorithm algorithm, Call call, int segmentBytes) {
        Selector selector = Selector.of(Configuration.of(version));
        return Execution.of(selector, call, Choice.of(selector.release(), algorithm, 3, segmentBytes, 2));
    }
}
