package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Shrinkable;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleText;

/**
 * Searches random configurations for one in which selection fails, and shrinks it. The minimal one must be the known
 * fault on the faulty release, and the mended release must have none.
 */
class FailureSearchTest {
    private static final int TRIES = 400;
    private static final List<String> FILES = List.of("", "0", "1 6 1 1 0", "1 6 1 1 1 0 3 0 0", "1 6 1 1 2 0 3 0 0");

    /** A barrier, as in the 2009 report. File 0 is none, and the last is dropped. */
    record Job(int ranks, boolean dynamicRules, int forced, int file) {
        boolean mayFail(String release) {
            Configuration configuration = Configuration.of(release)
                    .with("coll_tuned_use_dynamic_rules", dynamicRules ? "1" : "0")
                    .with("coll_tuned_barrier_algorithm", "" + forced);
            if (file > 0) {
                configuration = configuration.withRules(RuleText.of("job", FILES.get(file)));
            }
            return fails(configuration, Call.of(Collective.BARRIER, ranks, 0, 0));
        }
    }

    private static final Arbitrary<Job> JOBS = Combinators.combine(
                    Arbitraries.integers().between(1, 64),
                    Arbitraries.of(false, true),
                    Arbitraries.integers().between(0, 4),
                    Arbitraries.integers().between(0, FILES.size() - 1))
            .as(Job::new);

    @Property(seed = "1", tries = 3)
    void theReportOf2009NeedsOnlyTheSwitchAndTwoRanks(@ForAll long seed) {
        for (String faulty : List.of("1.3.4", "1.4.0", "1.4.1", "1.4.2")) {
            assertThat(minimal(JOBS, job -> job.mayFail(faulty), seed)).contains(new Job(2, true, 0, 0));
        }
        for (String mended : List.of("1.3.3", "1.4.3", "5.0")) {
            assertThat(minimal(JOBS, job -> job.mayFail(mended), seed)).isEmpty();
        }
    }

    @Property(seed = "2", tries = 3)
    void aBlockWithoutRulesNeverFails(@ForAll long seed) {
        assertThat(minimal(JOBS, job -> job.file == 2 && job.mayFail("1.3.4"), seed))
                .isEmpty();
    }

    @Property(seed = "3", tries = 3)
    void anIdFromANewerReleaseFailsUntilThatRelease(@ForAll long seed) {
        Arbitrary<List<Integer>> ranksAndId = Combinators.combine(
                        Arbitraries.integers().between(1, 64),
                        Arbitraries.integers().between(0, 3))
                .as(List::of);

        assertThat(minimal(ranksAndId, pair -> scatterFails("4.0", pair), seed)).contains(List.of(2, 3));
        assertThat(minimal(ranksAndId, pair -> scatterFails("4.1", pair), seed)).isEmpty();
    }

    @Property(seed = "4", tries = 3)
    void aFanoutOf0HangsAllgatherOnlyIn6(@ForAll long seed) {
        Arbitrary<List<Integer>> ranksAndFanout = Combinators.combine(
                        Arbitraries.integers().between(1, 64),
                        Arbitraries.integers().between(0, 4))
                .as(List::of);

        assertThat(minimal(ranksAndFanout, pair -> bruckFails("6.0", pair), seed))
                .contains(List.of(2, 0));
        assertThat(minimal(ranksAndFanout, pair -> bruckFails("5.0", pair), seed))
                .isEmpty();
    }

    private static boolean scatterFails(String release, List<Integer> ranksAndId) {
        RuleText rules = RuleText.of("job", "1 15 1 1 1 0 " + ranksAndId.get(1) + " 0 0");
        return fails(Configuration.of(release).withRules(rules), Call.of(Collective.SCATTER, ranksAndId.get(0), 1, 4));
    }

    private static boolean bruckFails(String release, List<Integer> ranksAndFanout) {
        RuleText rules = RuleText.of("job", "1 0 1 1 1 0 2 " + ranksAndFanout.get(1) + " 0");
        return fails(
                Configuration.of(release).withRules(rules), Call.of(Collective.ALLGATHER, ranksAndFanout.get(0), 1, 4));
    }

    private static boolean fails(Configuration configuration, Call call) {
        return !Prognosis.of(Selector.of(configuration), call).outcomes().equals(Set.of(Outcome.OK));
    }

    /** Draws until a value fails, then follows jqwik's shrinking for as long as it still does. */
    private static <T> Optional<T> minimal(Arbitrary<T> values, Predicate<T> fails, long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < TRIES; i++) {
            List<Shrinkable<T>> path =
                    new ArrayList<>(List.of(values.generator(TRIES).next(random)));
            if (fails.test(path.get(0).value())) {
                for (int step = 0; step < path.size(); step++) {
                    path.get(step)
                            .shrink()
                            .filter(smaller -> fails.test(smaller.value()))
                            .min(Comparator.naturalOrder())
                            .ifPresent(path::add);
                }
                return Optional.of(path.get(path.size() - 1).value());
            }
        }
        return Optional.empty();
    }
}
