package org.collsim.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.collsim.io.ProgressListener.SILENT;
import static org.collsim.plan.PlanTest.only;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.collsim.io.text.Json;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.report.CampaignData;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.Tuner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoundPlannerTest {
    private static final Configuration SITE = Configuration.of("4.1.6").withLayout(new Layout(8));
    private static final PlanOptions ALLTOALL =
            only(Collective.ALLTOALL, 4, 8, 16, 32, 64, 128).withoutVariants();

    /** A made-up cluster; NaN where a launch fails. */
    private interface Cluster {
        double micros(String algorithm, int ranks, long bytes);
    }

    @TempDir
    Path folder;

    private final List<CampaignRound> rounds = new ArrayList<>();
    private final StringBuilder csv = new StringBuilder("collective,algorithm,ranks,bytes,max_us\n");

    /** Bruck wins below 512 B and pairwise from there on, by a factor of two. */
    private static double crossing(String algorithm, int ranks, long bytes) {
        return ranks * (1 + bytes / 1000.0) * (algorithm.equals(bytes < 512 ? "3" : "2") ? 1 : 2);
    }

    @Test
    void findsTheWinnersForAPartOfTheCost() throws IOException {
        Plan plan = Plan.of(SITE, assumingAll(ALLTOALL));
        Tuning tuning = tune(replay(plan, RoundPlannerTest::crossing, 0.02));
        assertThat(rounds).hasSizeBetween(2, 4);
        Selector tuned = Selector.of(tuning.configuration());
        for (int ranks : List.of(4, 32, 128)) {
            assertThat(tuned.select(Call.ofBytes(Collective.ALLTOALL, ranks, 64))
                            .tunedId())
                    .contains(3);
            assertThat(tuned.select(Call.ofBytes(Collective.ALLTOALL, ranks, 4096))
                            .tunedId())
                    .contains(2);
        }
        assertThat(rounds.stream().mapToDouble(CampaignRound::nodeSeconds).sum())
                .isLessThan(plan.full(3, Budget.UNLIMITED, SILENT).nodeSeconds() / 5);
    }

    @Test
    void theFirstRoundTimesEveryAlgorithmUpToTheFirstRankCountAcrossNodes() {
        Plan plan = Plan.of(SITE, ALLTOALL);
        List<PlannedRun> first = plan.firstRound(SILENT).launches();
        for (Task task : plan.tasks().subList(0, 3)) {
            assertThat(first)
                    .filteredOn(run -> run.task().equals(task))
                    .extracting(PlannedRun::candidate)
                    .containsAll(task.candidates());
        }
    }

    @Test
    void endsThoughLaunchesFailAndDoesNotAskAgainForWhatNeverRan() throws IOException {
        replay(
                Plan.of(SITE, assumingAll(ALLTOALL)),
                (algorithm, ranks, bytes) ->
                        algorithm.equals("1") || ranks > 32 ? Double.NaN : crossing(algorithm, ranks, bytes),
                0.02);
        assertThat(rounds).hasSizeBetween(2, 4);
        assertThat(rounds.subList(1, rounds.size()))
                .flatExtracting(CampaignRound::launches)
                .noneMatch(run -> run.candidate().id().equals("1"));
    }

    @Test
    void asksForNothingThatNoSafeRuleCouldName() throws IOException {
        replay(Plan.of(SITE, ALLTOALL), RoundPlannerTest::crossing, 0.02);
        assertThat(rounds).hasSize(1);
    }

    @Test
    void equalAlgorithmsPromiseNoGain() throws IOException {
        Measurements all = replay(Plan.of(SITE, assumingAll(ALLTOALL)), (algorithm, ranks, bytes) -> 10, 0.1);
        assertThat(tune(all).heldOutGain().orElseThrow()).isLessThan(1.03);
    }

    @Test
    void refusesTheTimingsOfAnotherCampaign() throws IOException {
        Measurements other = replay(Plan.of(SITE, ALLTOALL), RoundPlannerTest::crossing, 0);
        assertThatThrownBy(() -> Plan.of(SITE, only(Collective.BCAST, 4)).after(other, SILENT))
                .hasMessageContaining("the same options");
    }

    @Test
    void jsonHasAnEntryForEachRepetition() throws IOException {
        StringWriter json = new StringWriter();
        Json.write(json, CampaignData.of(PlanTest.full(SITE, only(Collective.BARRIER, 4), 2)));
        assertThat(json.toString().replaceAll("\\s", "").split("\"collective\":\"barrier\",\"algorithm\":3,", -1))
                .hasSize(3);
        assertThat(json.toString().replaceAll("\\s", ""))
                .contains("\"launches\":[", "\"ranks\":4,", "\"min_bytes\":0,\"max_bytes\":0");
    }

    private static PlanOptions assumingAll(PlanOptions options) {
        return options.withScope(options.scope().assuming(Assumption.parse("all")));
    }

    private static Tuning tune(Measurements results) {
        return Tuner.tune(SITE, results, TuneOptions.SAFE.withAssumed(Assumption.parse("all")));
    }

    private Measurements replay(Plan plan, Cluster cluster, double noise) throws IOException {
        Random random = new Random(1);
        Measurements results = Measurements.NONE;
        for (CampaignRound round;
                !(round = plan.after(results, SILENT)).launches().isEmpty() && rounds.size() < 9; ) {
            rounds.add(round);
            results = run(plan, round, cluster, noise, random);
        }
        return results;
    }

    @Test
    void theAllowanceGrowsWithTheStartsAndNotWithAForecast() throws IOException {
        Plan plan = Plan.of(SITE, assumingAll(ALLTOALL));
        Measurements first = run(plan, plan.firstRound(SILENT), RoundPlannerTest::crossing, 0.02, new Random(1));
        Plan wider = Plan.of(
                SITE,
                assumingAll(
                        only(Collective.ALLTOALL, 4, 8, 16, 32, 64, 128, 256).withoutVariants()));
        assertThat(wider.after(first, SILENT).nodeSeconds())
                .isLessThan(2.5 * plan.after(first, SILENT).nodeSeconds());
    }

    /** Adds a round to the timings, and returns all of them. */
    private Measurements run(Plan plan, CampaignRound round, Cluster cluster, double noise, Random random)
            throws IOException {
        for (PlannedRun run : round.launches()) {
            double luck = Math.exp(noise * random.nextGaussian());
            int ranks = run.task().ranks();
            for (long bytes = run.minBytes(); bytes <= run.maxBytes(); bytes *= 2) {
                String runs = run.candidate().isDefault()
                        ? ""
                                + plan.picked(Call.ofBytes(Collective.ALLTOALL, ranks, bytes))
                                        .orElseThrow()
                                        .algorithm()
                                        .id()
                        : run.candidate().id();
                double micros = luck * cluster.micros(runs, ranks, bytes);
                csv.append(
                        Double.isNaN(micros)
                                ? ""
                                : "alltoall," + run.candidate().id() + "," + ranks + "," + bytes + "," + micros + "\n");
            }
        }
        return Measurements.read(
                List.of(Files.writeString(folder.resolve("t.csv"), csv)), ReadOptions.of(SITE.release()));
    }
}
