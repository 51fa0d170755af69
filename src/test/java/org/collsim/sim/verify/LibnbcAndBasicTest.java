package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.testkit.Any;
import org.collsim.testkit.CallArbitrary;
import org.collsim.testkit.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Running the algorithms of libnbc and basic must agree with what the catalogue says of them. */
class LibnbcAndBasicTest {
    private static final List<String> VERSIONS = List.of("3.1.4", "4.0.7", "4.1.1", "4.1.6", "5.0.11", "6.0");

    private static final CallArbitrary CALLS =
            Any.call().ranks(1, 70).maxBytes(1 << 20).orEmpty();

    @Provide
    Arbitrary<Job> libnbcJobs() {
        return Arbitraries.oneOf(Stream.of(NbcAlgorithm.values())
                .map(algorithm -> Combinators.combine(
                                Arbitraries.of(VERSIONS),
                                Arbitraries.of("0", algorithm.label(), algorithm.label(), algorithm.label()),
                                Arbitraries.integers().between(0, 8),
                                Arbitraries.of("1", "0"),
                                CALLS.of(algorithm.collective()))
                        .as((version, forced, radix, skips, call) -> new Job(
                                Configuration.of(version)
                                        .with(NbcBasicParameters.algorithmName(call.collective()), forced)
                                        .with(NbcBasicParameters.KNOMIAL_RADIX, "" + radix)
                                        .with(NbcBasicParameters.SKIP_DT_DECISION, skips),
                                call.nonBlocking())))
                .collect(Collectors.toList()));
    }

    @Property(tries = 4000, seed = "20070930")
    void libnbcEndsAsForetold(@ForAll("libnbcJobs") Job job) {
        assertEndsAsForetold(job.configuration(), job.call());
    }

    @Provide
    Arbitrary<Job> basicJobs() {
        return Combinators.combine(
                        Arbitraries.of(VERSIONS), Arbitraries.integers().between(0, 7), CALLS)
                .as((version, crossover, call) -> new Job(
                        Configuration.of(version)
                                .with("coll", "basic,libnbc,self")
                                .with(NbcBasicParameters.CROSSOVER, "" + crossover),
                        call));
    }

    @Property(tries = 2000, seed = "20070930")
    void basicEndsAsForetold(@ForAll("basicJobs") Job job) {
        assertEndsAsForetold(job.configuration(), job.call());
    }

    private static void assertEndsAsForetold(Configuration configuration, Call call) {
        Assume.that(call.isContiguous()
                || CallTree.of(Selector.of(configuration), call).unmodelled().isEmpty());
        Execution execution = Execution.of(Selector.of(configuration), call);
        CallTree tree = execution.tree();
        String scenario = configuration.release() + " " + call + " " + tree.parts();
        assertThat(tree.unmodelled()).as(scenario).isEmpty();
        // A known fault's outcomes are those on real transports, where an empty message is always eager.
        boolean faulty = tree.failure()
                .flatMap(CallTree.CallFailure::hazard)
                .filter(Hazard::isScattered)
                .isPresent();
        for (EagerLimits limits :
                List.of(EagerLimits.of(configuration), EagerLimits.RENDEZVOUS).subList(0, faulty ? 1 : 2)) {
            Verdict verdict = Verifier.verify(execution, limits);
            assertThat(tree.outcomes()).as(scenario).contains(verdict.outcome());
            assertThat(tree.outcomes().size() == 1 || !tree.settled() || faulty)
                    .as(scenario)
                    .isTrue();
            if (verdict.outcome() == Outcome.OK && tree.settled()) {
                assertThat(verdict.strayMessages()).as(scenario).isZero();
                assertThat(execution.estimatedMessages()).as(scenario).isGreaterThanOrEqualTo(verdict.messages());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "5.0, reduce, 7, 3, ignore, coll/libnbc binomial",
        "5.0, reduce, 7, 4, ignore, coll/libnbc rabenseifner",
        "4.0, reduce, 4, 8192, 2, coll/libnbc chain (segment size 8192)",
        "5.0, reduce, 2, 4, Rabenseifner, coll/libnbc chain (segment size 8192)",
        "4.0, allreduce, 4, 8192, 0, coll/libnbc ring",
        "5.0, allreduce, 4, 8191, 9, coll/libnbc binomial",
        "5.0, bcast, 5, 1, 4, coll/libnbc knomial (radix 4)",
        "5.0, bcast, 5, 0, 4, returns at once",
        "4.0, bcast, 5, 0, 4, coll/libnbc binomial",
        "5.0, allgather, 6, 0, 2, coll/libnbc linear"
    })
    void libnbcSelects(String version, String name, int ranks, int count, String forced, String expected) {
        Collective collective = Collective.parse(name);
        Selector selector =
                Selector.of(Configuration.of(version).with(NbcBasicParameters.algorithmName(collective), forced));
        Call call = Call.of(collective, ranks, count, 8).nonBlocking();
        assertThat(selector.select(call).describe(selector.release())).isEqualTo(expected);
        assertThat(selector.cellOf(call).stream())
                .allMatch(cell -> count == 0 || cell.selection().equals(selector.select(call)))
                .hasSizeGreaterThanOrEqualTo(Math.min(1, count));
    }

    @Test
    void whatIsNotModelledIsUnknown() {
        Selector selector = Selector.of(Configuration.of("4.0").with("coll", "^tuned"));
        for (Call call : List.of(
                Call.of(Collective.GATHER, 4, 0, 4).nonBlocking(),
                Call.of(Collective.ALLTOALL, 1, 1, 4).nonBlocking(),
                Call.of(Collective.ALLREDUCE, 4, 1 << 30, 4).nonBlocking(),
                Call.of(Collective.REDUCE_SCATTER, 4, 1 << 30, 4))) {
            assertThat(CallTree.of(selector, call).outcomes()).containsExactly(Outcome.UNKNOWN);
        }
    }

    @Test
    void algorithmsHaveParametersFromFourOne() {
        assertThat(NbcBasicParameters.names(Release.of("4.0"))).hasSize(4);
        assertThat(NbcBasicParameters.names(Release.of("4.1"))).hasSize(11).contains("coll_libnbc_iexscan_algorithm");
    }
}
