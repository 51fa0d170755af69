package org.collsim.tune.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.machine.MachineFile;
import org.collsim.tune.RankCounts;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.ReadOptions;
import org.collsim.tune.timings.TimedChoice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanTest {
    private static final Configuration V5 = Configuration.of("5.0.11").withLayout(new Layout(4));

    /** Stands in for mpirun: logs each launch, and fails for algorithm 2 while the file 'broken' exists. */
    private static final String LAUNCHER = """
            [ "$1" != --version ] || exec echo 'mpirun (Open MPI) 5.0.11'
            echo "$*" >> launches
            case "$*" in *'algorithm 2 '*) [ ! -e broken ] || exit 1 ;; esac
            case "$*" in *osu_latency*) name= ;; *) name='Broadcast ' ;; esac
            printf '# OSU MPI %sLatency Test v7.4\\n# Size Avg Latency(us)\\n8 1.50\\n' "$name"
            """;

    @TempDir
    Path folder;

    @Test
    void timesPowersOfTwoTheCountsBetweenAndWholeNodes() {
        assertThat(RankCounts.upTo(40, 10)).containsExactly(2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.4", "4.1.6", "5.0.11", "6.0"})
    void eachRunsParametersSelectTheCandidateThatItIsNamedFor(String version) {
        Configuration configuration = Configuration.of(version).withLayout(new Layout(4));
        Plan plan = Plan.of(configuration, Suite.OSU, List.of(), List.of(2, 12), 1 << 20, 1);
        var lines = new Script(plan, false, "results", "")
                .text()
                .lines()
                .filter(line -> line.startsWith("        run "))
                .iterator();
        for (Plan.Task task : plan.tasks()) {
            assertThat(task.candidates()).startsWith(TimedChoice.DEFAULT).doesNotHaveDuplicates();
            for (TimedChoice candidate : task.candidates()) {
                String[] words = lines.next().strip().split(" ");
                Configuration run = configuration;
                for (int i = 2; i < words.length; i += 3) {
                    run = run.with(words[i + 1], words[i + 2]);
                }
                if (candidate.isDefault()) {
                    assertThat(words).hasSize(2);
                } else {
                    Selection selection = Selector.of(run).select(Call.of(task.collective(), task.ranks(), 100, 4));
                    assertThat(((Selection.Tuned) selection).choice()).isEqualTo(candidate.choice());
                    assertThat(candidate.choice().algorithm().isTwoProc() && task.ranks() > 2)
                            .isFalse();
                }
            }
        }
    }

    @Test
    void theScriptRetriesOnlyWhatFailedAndItsResultsReadBack() throws IOException, InterruptedException {
        Plan plan = Plan.of(V5, Suite.OSU, List.of(Collective.BCAST), List.of(6), 8, 2);
        String results = "it's $(a) `folder`";
        Files.writeString(folder.resolve("campaign"), new Script(plan, false, results, ".").text());
        Files.writeString(folder.resolve("launcher"), LAUNCHER);
        for (String name : List.of("osu_bcast", "osu_latency", "broken")) {
            Files.createFile(folder.resolve(name));
        }
        assertThat(runCampaign()).isEqualTo(1);
        assertThat(Files.readAllLines(folder.resolve("launches"))).hasSize((int) plan.launches());

        Files.delete(folder.resolve("broken"));
        Files.delete(folder.resolve("launches"));
        assertThat(runCampaign()).isZero();
        assertThat(Files.readAllLines(folder.resolve("launches")))
                .hasSize(4)
                .allMatch(line -> line.contains("coll ^han"));

        Measurements read = Measurements.read(List.of(folder.resolve(results)), ReadOptions.of(V5.release()));
        assertThat(read.notes()).isEmpty();
        assertThat(read.rows()).isEqualTo(plan.launches());
        assertThat(read.cells().get(0).times().keySet())
                .containsExactlyElementsOf(plan.tasks().get(0).candidates());
    }

    @Test
    void aJobArrayHasATaskForEachCollectiveAndRankCount() {
        Plan plan = Plan.of(V5, Suite.IMB, List.of(Collective.BCAST), List.of(4, 10), 1024, 1);
        assertThat(new Script(plan, true, "results", "").text())
                .contains("#SBATCH --array=0-3", "#SBATCH --nodes=3", "IMB-MPI1 -npmin 10 -msglog 0:10 bcast");
    }

    @Test
    void aBudgetDropsTheHopelessAndKeepsTheDefault() {
        Plan plan = Plan.of(V5, Suite.OSU, List.of(Collective.BARRIER), List.of(64), 1024, 1);
        Plan pruned = Pruning.of(
                        plan,
                        MachineFile.standard(),
                        Budget.parse("" + (plan.launches() - 1)),
                        Metric.SLOWEST,
                        ProgressListener.SILENT)
                .plan();
        assertThat(pruned.tasks().get(0).candidates())
                .extracting(candidate -> candidate.describe(V5.release()))
                .containsExactly("default", "linear", "recursive_doubling", "bruck", "tree");
        assertThatThrownBy(() -> Pruning.of(
                        plan, MachineFile.standard(), Budget.parse("1s"), Metric.SLOWEST, ProgressListener.SILENT))
                .hasMessageContaining("raise the budget");
    }

    private int runCampaign() throws IOException, InterruptedException {
        ProcessBuilder bash = new ProcessBuilder("bash", "campaign")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        bash.environment().putAll(Map.of("MPIRUN", "sh launcher"));
        return bash.start().waitFor();
    }
}
