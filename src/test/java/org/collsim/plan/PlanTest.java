package org.collsim.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.collsim.io.ProgressListener.SILENT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.check.map.Scope;
import org.collsim.estimate.RankCounts;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.profile.Profile;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.TimedChoice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanTest {
    static final Configuration V5 = Configuration.of("5.0.11").withLayout(new Layout(4));

    static PlanOptions only(Collective collective, Integer... ranks) {
        return PlanOptions.on(List.of(ranks)).withScope(Scope.ALL.withCollectives(List.of(collective)));
    }

    static CampaignRound full(Configuration site, PlanOptions options, int repetitions) {
        return Plan.of(site, options).full(repetitions, Budget.UNLIMITED, SILENT);
    }

    @Test
    void timesPowersOfTwoTheCountsBetweenAndWholeNodes() {
        assertThat(RankCounts.upTo(40, 10)).containsExactly(2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40);
    }

    /** The site's files still hold these when a run starts, whether or not the plan was told of them. */
    @ParameterizedTest
    @ValueSource(strings = {"3.1.4", "4.1.6", "5.0.11", "6.0"})
    void eachRunTimesWhatItIsNamedForOnASiteThatIsTunedAlready(String version) {
        Configuration plain = Configuration.of(version).withLayout(new Layout(4));
        Configuration site = plain.withParameters(plain.parameters()
                        .with(List.of(
                                Setting.ofBuilt("coll", List.of("basic", "libnbc", "self", "tuned", "han", "hcoll")))))
                .with(Map.of(
                        "coll_tuned_use_dynamic_rules", "1",
                        "coll_tuned_dynamic_rules_filename", "site.rules",
                        "coll_tuned_alltoall_algorithm_max_requests", "8",
                        "coll_tuned_bcast_algorithm", "2",
                        "coll_tuned_bcast_algorithm_segmentsize", "512",
                        "coll_tuned_init_chain_fanout", "7",
                        "coll_han_reduce_dynamic_global_communicator_module", "3",
                        "coll_han_use_bcast_algorithm", "simple",
                        "coll_han_allreduce_segsize", "1024"));
        for (Configuration told : List.of(plain, site)) {
            CampaignRound round = full(told, PlanOptions.on(List.of(2, 12)), 1);
            assertThat(round.launches()).doesNotHaveDuplicates();
            for (PlannedRun launch : round.launches()) {
                Call call = Call.of(launch.task().collective(), launch.task().ranks(), 100, 4);
                Configuration run = site.with(round.plan().parameters(launch));
                TimedChoice named = launch.candidate();
                if (named.vendor() != null) {
                    assertThat(Selector.of(run).select(call).vendor()).contains(named.vendor());
                    continue;
                }
                Optional<SelectedAlgorithm> expected = named.isDefault()
                        ? Selector.of(plain.with(TunedParameters.ALLTOALL_REQUESTS, "8"))
                                .select(call)
                                .algorithm()
                        : Optional.of(named.han() == null ? named.choice() : named.han());
                assertThat(Selector.of(run).select(call).algorithm())
                        .as("%s", launch)
                        .isEqualTo(expected);
                if (named.choice() != null) {
                    assertThat(run.parameters().text(TunedParameters.RULES_FILENAME))
                            .isEmpty();
                    assertThat(named.choice().algorithm().isTwoProc() && call.commSize() > 2)
                            .isFalse();
                }
            }
        }
    }

    @Test
    void timesHansChoicesOnlyWhereHanRuns() {
        assertThat(Plan.of(V5, only(Collective.ALLREDUCE, 4, 8).withoutVariants())
                        .tasks())
                .extracting(
                        task -> task.candidates().stream().map(TimedChoice::id).collect(Collectors.joining(" ")))
                .containsExactly("0 1 2 3 4 5 6", "0 1 2 3 4 5 6 han_intra han_simple");
    }

    @Test
    void keepsTheSitesListOfComponentsAndLeavesOutWhatItsLauncherSet() {
        Parameters dump = Parameters.of(
                V5.release(),
                List.of(
                        Setting.of("coll", "^hcoll", Setting.Source.DUMP),
                        Setting.of("ess", "pmi", Setting.Source.DUMP)));
        CampaignRound round = full(V5.withParameters(dump), only(Collective.BCAST, 8), 1);
        assertThat(round.plan().parameters(round.launches().get(0))).containsEntry("coll", "^hcoll");
        assertThat(round.plan().parameters(round.launches().get(1)))
                .containsEntry("coll", "^hcoll,han")
                .doesNotContainKey("ess");
    }

    @Test
    void refusesASiteWithoutTuned() {
        assertThatThrownBy(() -> Plan.of(V5.with("coll", "^tuned"), only(Collective.BCAST, 4)))
                .hasMessageContaining("would not time it");
    }

    @Test
    void aBudgetDropsTheHopelessAndKeepsTheDefault() {
        Plan plan = Plan.of(V5.withoutHan(), only(Collective.BARRIER, 64));
        assertThat(plan.full(1, Budget.parse("7"), SILENT).launches())
                .extracting(launch -> launch.candidate().describe(V5.release()))
                .containsExactly("default", "linear", "recursive_doubling", "bruck", "tree");
        assertThatThrownBy(() -> plan.full(1, Budget.parse("1s"), SILENT)).hasMessageContaining("raise the budget");
    }

    @Test
    void aProfileIsTimedOnlyAroundItsCalls(@TempDir Path folder) throws IOException {
        Path table = Files.writeString(folder.resolve("calls.tsv"), """
                collective,comm_size,count,type_size,calls
                allreduce,8,1,8,5000
                allreduce,8,12,8,100
                reduce_scatter_block,4,256,4,10
                scan,8,1,4,3
                """.replace(',', '\t'));
        CampaignRound round = Plan.of(
                        V5, PlanOptions.on(List.of()).withScope(Scope.ALL.withProfile(Profile.read(table))))
                .firstRound(SILENT);
        assertThat(round.launches().stream()
                        .map(each -> each.task().collective() + " "
                                + each.task().ranks() + " " + each.minBytes() + ":" + each.maxBytes())
                        .distinct())
                .containsExactly("allreduce 8 8:128", "reduce_scatter_block 4 4096:4096");
        assertThat(round.notes()).singleElement().asString().contains("no benchmark for scan");
    }
}
