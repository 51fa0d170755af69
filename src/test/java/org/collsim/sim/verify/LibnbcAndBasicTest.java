package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.collsim.catalogue.NbcAlgorithm;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Running the algorithms of libnbc and basic must agree with what the catalogue says of them. */
class LibnbcAndBasicTest {
    private static final List<String> VERSIONS = List.of("3.1.4", "4.0.7", "4.1.1", "4.1.6", "5.0.11", "6.0");

    @Property(tries = 4000, seed = "20070930")
    void libnbcEndsAsForetold(
            @ForAll NbcAlgorithm algorithm, @ForAll @IntRange(min = 1, max = 70) int ranks, @ForAll long seed) {
        Random random = new Random(seed ^ 31L * ranks);
        Collective collective = algorithm.collective();
        Configuration configuration = Configuration.of(pick(random, VERSIONS))
                .with(NbcBasicParameters.algorithmName(collective), random.nextInt(4) == 0 ? "0" : algorithm.label())
                .with(NbcBasicParameters.KNOMIAL_RADIX, "" + random.nextInt(9))
                .with(NbcBasicParameters.SKIP_DT_DECISION, "" + random.nextInt(2));
        assertEndsAsForetold(
                configuration, randomCall(collective, ranks, random).nonBlocking());
    }

    @Property(tries = 2000, seed = "20070930")
    void basicEndsAsForetold(
            @ForAll Collective collective, @ForAll @IntRange(min = 1, max = 70) int ranks, @ForAll long seed) {
        Random random = new Random(seed ^ 31L * ranks);
        Configuration configuration = Configuration.of(pick(random, VERSIONS))
                .with("coll", "basic,libnbc,self")
                .with(NbcBasicParameters.CROSSOVER, "" + random.nextInt(8));
        assertEndsAsForetold(configuration, randomCall(collective, ranks, random));
    }

    /** Half the calls have a handful of ranks, where the exceptions are. */
    private static Call randomCall(Collective collective, int mostRanks, Random random) {
        int ranks = random.nextBoolean() ? mostRanks : Math.min(mostRanks, 2 + random.nextInt(3));
        int count = pick(random, List.of(1, 2, Integer.highestOneBit(ranks), 1 + random.nextInt(200), 8192))
                - random.nextInt(2);
        Call plain = Call.of(collective, ranks, count, pick(random, List.of(1, 8, 24, count < 100 ? 30_000 : 64)))
                .withRoot(collective.isRooted() ? random.nextInt(ranks) : 0);
        return pick(random, CallKind.of(collective, Set.of())).apply(plain);
    }

    private static void assertEndsAsForetold(Configuration configuration, Call call) {
        Execution execution = Execution.of(Selector.of(configuration), call);
        Prognosis prognosis = execution.prognosis();
        String scenario = configuration.release() + " " + call + " " + prognosis.parts();
        assertThat(prognosis.unmodelled()).as(scenario).isEmpty();
        for (EagerLimits limits : List.of(EagerLimits.of(configuration), EagerLimits.RENDEZVOUS)) {
            Verdict verdict = Verifier.verify(execution, limits);
            assertThat(prognosis.outcomes()).as(scenario).contains(verdict.outcome());
            assertThat(prognosis.outcomes().size() == 1 || !prognosis.settled())
                    .as(scenario)
                    .isTrue();
            if (verdict.outcome() == Outcome.OK && prognosis.settled()) {
                assertThat(verdict.strayMessages()).as(scenario).isZero();
                assertThat(execution.estimatedMessages()).as(scenario).isGreaterThanOrEqualTo(verdict.messages());
            }
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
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
            assertThat(Prognosis.of(selector, call).outcomes()).containsExactly(Outcome.UNKNOWN);
        }
    }

    @Test
    void algorithmsHaveParametersFromFourOne() {
        assertThat(NbcBasicParameters.names(Release.of("4.0"))).hasSize(4);
        assertThat(NbcBasicParameters.names(Release.of("4.1"))).hasSize(11).contains("coll_libnbc_iexscan_algorithm");
    }
}
