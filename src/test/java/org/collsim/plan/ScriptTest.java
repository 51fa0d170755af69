package org.collsim.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.io.ProgressListener.SILENT;
import static org.collsim.plan.PlanTest.V5;
import static org.collsim.plan.PlanTest.full;
import static org.collsim.plan.PlanTest.only;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.check.map.Scope;
import org.collsim.cli.Cli;
import org.collsim.mpi.Collective;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.timings.TimedChoice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    /** Logs each launch, and fails for algorithm 2 while the file 'broken' exists. */
    private static final String MPIRUN = """
            [ "$1" != --version ] || exec echo 'mpirun (Open MPI) 5.0.11'
            echo "$*" >> launches
            case "$*" in *'algorithm 2 '*) [ ! -e broken ] || exit 1 ;; esac
            case "$*" in *osu_latency*) name= ;; *) name='Broadcast ' ;; esac
            printf '# OSU MPI %sLatency Test v7.4\\n# Size Avg Latency(us)\\n1 1.50\\n' "$name"
            """;

    /** Logs each job, and runs it at once. */
    private static final String SBATCH = """
            echo "$*" >> jobs
            while [ "${1#--}" != "$1" ]; do shift; done
            bash "$@"
            """;

    private static final PlanOptions BCAST = only(Collective.BCAST, 6).withMaxBytes(8);

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of("COLLSIM", "absent"));

    @BeforeEach
    void standIns() throws IOException {
        for (var program : Map.of(
                        "mpirun", MPIRUN, "sbatch", SBATCH, "ompi_info", "", "osu_bcast", "", "osu_latency", "")
                .entrySet()) {
            install(program.getKey(), program.getValue());
        }
    }

    @Test
    void retriesOnlyWhatFailedAndItsResultsReadBack() throws Exception {
        CampaignRound round = full(V5, BCAST, 2);
        String results = "it's $(a) `folder`";
        Script script = new Script(round, false, results, ".", List.of());
        Files.createFile(folder.resolve("broken"));
        assertThat(run(script)).isEqualTo(1);
        int launches = round.launches().size() + 4;
        assertThat(take("launches")).hasSize(launches);

        Files.delete(folder.resolve("broken"));
        assertThat(run(script)).isZero();
        assertThat(take("launches")).hasSize(4).allMatch(line -> line.contains("coll ^han"));

        Measurements read = Measurements.read(List.of(folder.resolve(results)), ReadOptions.of(V5.release()));
        assertThat(read.notes()).isEmpty();
        assertThat(read.rows()).isEqualTo(launches);
        assertThat(read.cells().get(0).times().keySet())
                .containsExactlyElementsOf(round.plan().tasks().get(0).candidates());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {"^hcoll ^hcoll,han", "self,han,tuned,basic self,tuned,basic"})
    void leavesHanOutOfAListThatOnlyTheSiteKnows(String list, String forced) throws Exception {
        install("ompi_info", "echo 'mca:coll:base:param:coll:value:" + list + "'");
        assertThat(run(script(full(V5, BCAST, 1), false))).isZero();
        assertThat(take("launches"))
                .filteredOn(line -> line.contains("coll_tuned_bcast_algorithm"))
                .isNotEmpty()
                .allMatch(line -> line.contains(" coll " + forced + " "));
    }

    @Test
    void skipsAndNamesWhatTheSuiteLacks() throws Exception {
        Scope two = Scope.ALL.withCollectives(List.of(Collective.BCAST, Collective.REDUCE_SCATTER_BLOCK));
        Script script = script(full(V5, BCAST.withMaxBytes(64).withScope(two), 1), false);
        assertThat(run(script)).isZero();
        assertThat(take("output")).contains("skipped what this benchmark suite lacks: osu_reduce_scatter_block");

        environment.putAll(Map.of("PROGRAMS", "results", "RESULTS", "others"));
        assertThat(run(script)).isEqualTo(2);
    }

    @Test
    void asksSlurmForTheNodesAndTimeOfEachJobThatIsLeft() throws Exception {
        Script script = script(full(V5, only(Collective.BCAST, 4, 10).withMaxBytes(8), 1), true);
        assertThat(run(script)).isZero();
        assertThat(take("jobs"))
                .extracting(line -> line.replaceAll(".*--nodes=(\\d+) --time=\\d+ .*", "$1"))
                .containsExactly("1", "3", "2");
        Files.delete(folder.resolve("results/bcast/default_10ranks_3nodes_4ppn_run0.out"));
        assertThat(run(script)).isZero();
        assertThat(take("jobs")).singleElement().asString().contains("--nodes=3");
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void goesOnToTheNextRoundWhereCollsimIsAtHand(boolean slurm) throws Exception {
        CampaignRound first = Plan.of(V5, BCAST).firstRound(SILENT);
        Script script = new Script(first, slurm, "results", ".", List.of("--ompi", "5.0.11", "--mca", "a", "b c"));
        assertThat(run(script)).isZero();
        assertThat(take("output"))
                .anyMatch(line -> line.contains("node-hours"))
                .anyMatch(line -> line.contains("not at hand"));

        install("planner", "printf '%s|' \"$@\" > asked; for last; do :; done; echo 'echo second' > \"$last\"");
        environment.put("COLLSIM", "planner");
        assertThat(run(script)).isZero();
        assertThat(take("asked"))
                .singleElement()
                .asString()
                .startsWith("plan|--ompi|5.0.11|--mca|a|b c|")
                .contains("|--after|results|");
        assertThat(take("output")).endsWith("second");
    }

    @Test
    void aRoundThatWasJustPlannedDoesNotRepeatItsCost() throws Exception {
        install(
                "planner",
                "for last; do :; done; sed 's/^# Round 1/# Round 2/; s/^next$/echo second/' campaign > \"$last\"");
        environment.put("COLLSIM", "planner");
        assertThat(run(script(Plan.of(V5, BCAST).firstRound(SILENT), false))).isZero();
        assertThat(take("output"))
                .endsWith("second")
                .filteredOn(line -> line.contains("node-hours"))
                .hasSize(1);
    }

    @Test
    void stopsIfTheSameRoundIsPlannedAgain() throws Exception {
        install("planner", "for last; do :; done; cp campaign \"$last\"");
        environment.put("COLLSIM", "planner");
        assertThat(run(script(Plan.of(V5, BCAST).firstRound(SILENT), false))).isEqualTo(1);
        assertThat(take("output")).anyMatch(line -> line.contains("the campaign stops here"));
    }

    @Test
    void neverGivesImbARangeOfOneSize() {
        Task task = new Task(Collective.BARRIER, 4, 1, List.of(TimedChoice.DEFAULT), 0, List.of(1.0));
        assertThat(Suite.IMB.command(new PlannedRun(task, TimedChoice.DEFAULT, 0, 0, 3)))
                .contains("-msglog 0:1 ");
    }

    @Test
    void raisesTheBenchmarksMemoryLimitToTheSizesAskedFor() {
        Task task = new Task(Collective.ALLTOALL, 4096, 32, List.of(TimedChoice.DEFAULT), 1, List.of(1.0));
        PlannedRun launch = new PlannedRun(task, TimedChoice.DEFAULT, 1, 1 << 20, 3);
        assertThat(Suite.OSU.command(launch)).isEqualTo("osu_alltoall -f -m 1:1048576 -M 4294967296");
        assertThat(Suite.IMB.command(launch)).isEqualTo("IMB-MPI1 -npmin 4096 -msglog 0:20 -mem 17 alltoall");
    }

    private static Script script(CampaignRound round, boolean slurm) {
        return new Script(round, slurm, "results", ".", List.of());
    }

    private void install(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text).toFile().setExecutable(true);
    }

    private List<String> take(String name) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve(name));
        Files.delete(folder.resolve(name));
        return lines;
    }

    private int run(Script script) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("campaign"), script.text());
        ProcessBuilder bash = new ProcessBuilder("bash", "campaign")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        bash.environment().keySet().retainAll(Set.of("PATH"));
        bash.environment().compute("PATH", (name, path) -> folder + ":" + path);
        bash.environment().putAll(environment);
        return bash.start().waitFor();
    }

    @Test
    void refusesTheLogsOfAnotherCampaign() throws Exception {
        Script script = script(full(V5, BCAST, 1), false);
        assertThat(run(script)).isZero();
        assertThat(run(script(full(V5, BCAST.withMaxBytes(64), 1), true))).isEqualTo(2);
        assertThat(take("output")).anyMatch(line -> line.contains("another campaign"));
        assertThat(run(script(full(V5.with("btl", "self,tcp"), BCAST, 1), false)))
                .isEqualTo(2);
        assertThat(run(script)).isZero();
        install("mpirun", MPIRUN.replace("5.0.11", "5.0.5"));
        assertThat(run(script)).isEqualTo(2);
        install("mpirun", MPIRUN);
        Files.delete(folder.resolve("results/.campaign"));
        assertThat(run(script)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"0", "1"})
    void stopsEarlyWhenNoLaunchPrintsTimingsAndRetriesLater(int status) throws Exception {
        Script script = script(Plan.of(V5, BCAST).firstRound(SILENT), false);
        install("mpirun", MPIRUN.replaceFirst("(?s)case.*", "echo 'not enough slots'; exit " + status));
        assertThat(run(script)).isEqualTo(1);
        assertThat(take("output")).endsWith("not enough slots");
        List<String> failed = take("launches");
        assertThat(failed).hasSize(3);

        install("mpirun", MPIRUN);
        assertThat(run(script)).isZero();
        assertThat(take("launches")).containsAll(failed);
    }

    @Test
    void thePingPongIsNoLargerThanTheRuns() throws IOException {
        Path profile = Files.writeString(
                folder.resolve("calls.csv"), "collective,comm_size,count,type_size,calls\nbcast,4,4096,1,10\n");
        Cli plan = Cli.run("plan --ompi 5.0 --profile " + profile);
        assertThat(plan.out()).as(plan.err()).contains("'osu_latency -m 1:4096'");
    }
}
