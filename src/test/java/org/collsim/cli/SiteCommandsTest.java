package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installs, job scripts, dumps and tune files, as people have them. */
class SiteCommandsTest {
    private static final String SITE = "src/test/resources/site/";
    private static final String FORCED = "coll_tuned_bcast_algorithm";
    private static final String BCAST = " --collective bcast --np 8 --bytes 8";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --params @appended-flags.sh                        | 0 | no findings
            --params @slurm-job.sh                             | 0 | 1024 ranks, 128 ranks a node): @site.rules loads on Open MPI 5.0.11
            --params @slurm-job.sh                             | 0 | did you mean coll_tuned_bcast_algorithm?
            --params @one-export.sh                            | 0 | coll_tuned_alltoall_algorithm = 2  (@one-export.sh:2)
            --params @misspelt.sh                              | 0 | did you mean coll_tuned_reduce_algorithm_segmentsize?
            --params @plain-ompi-info.txt                      | 0 | on Open MPI 4.0.5: no findings
            --params @plain-ompi-info.txt --mca coll sm,basic  | 1 | asks for 'sm', which this Open MPI 4.0.5 does not have
            --params @ompi-info-hcoll.txt @site.rules          | 1 | hcoll serves bcast
            --params @ucx-btl-self.conf                        | 0 | no findings
            --mca btl self --mca pml_ucx_priority 100          | 0 | unless UCX finds its network
            --mca btl self                                     | 1 | error: the job stops in MPI_Init
            --mca coll_han_priorty 1                           | 0 | did you mean coll_han_priority?
            --mca coll_libnbc_iallreduce_algorithm 99          | 0 | write an id from 1 to 4
            --tune @tune-files/kv.tune                         | 1 | [launch-refused]
            --tune @tune-files/one.tune                        | 1 | [launch-refused]
            --tune @tune-files/cm.tune                         | 1 | [launch-refused]
            --tune @tune-files/dup.tune                        | 1 | [launch-refused]
            --tune @tune-files/kv3.tune,@tune-files/kv5.tune   | 1 | [launch-refused]
            --tune @tune-files/cm.tune --ompi 4.1.4            | 0 | no findings
            @site.rules --against @site.rules --strict --ompi 4.1 --mca coll_tuned_barrier_algorithm 5 | 0 | no findings
            @site.rules --mca coll_tuned_barrier_algorithm 5 --profile src/test/resources/profiles/lammps-np4.mpiP | 1 | breaks 5 calls
            """)
    void checkGivesTheRightAnswer(String options, int status, String words) {
        Cli run = Cli.run("check " + options.replace("@", SITE)).unwrapped();

        assertThat(run.out()).contains(words.replace("@", SITE));
        assertThat(run.status()).isEqualTo(status);
    }

    /** The components' sources say so; adapt was also run. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1.6 | coll_hcoll_enable 1 --mca coll_hcoll_np 16   | bcast --np 15                       | tuned
            4.1.6 | coll_hcoll_enable 1 --mca coll_hcoll_np 16   | bcast --np 16                       | hcoll
            4.0   | coll_hcoll_enable 1                          | reduce_scatter --np 4               | tuned
            4.1   | coll_hcoll_enable 1                          | reduce_scatter --np 4               | hcoll
            4.1.6 | coll_ucc_enable 1 --mca coll_ucc_priority 99 | reduce_scatter_block --np 4         | tuned
            4.1.7 | coll_ucc_enable 1 --mca coll_ucc_priority 99 | reduce_scatter_block --np 4         | ucc
            4.1.7 | coll_ucc_enable 1 --mca coll_ucc_priority 99 | gather --np 4                       | tuned
            5.0   | coll_ucc_enable 1 --mca coll_ucc_priority 99 | gather --np 4                       | ucc
            5.0   | coll_ucc_enable 1 --mca coll_ucc_priority 99 --mca coll_ucc_cts ^gather | gather --np 4 | tuned
            5.0   | coll_adapt_priority 99                       | reduce --np 4                       | adapt
            5.0   | coll_adapt_priority 99                       | reduce --np 4 --non-commutative     | tuned
            """)
    void otherComponentsTakeOnlyWhatTheyServe(String release, String mca, String call, String component) {
        assertThat(Cli.run("explain --format json --bytes 8 --ompi " + release + " --mca " + mca + " --collective "
                                + call)
                        .out())
                .contains("\"component\": \"" + component + "\"");
    }

    /** Each value is what a real mpirun gave; 0 is none, and -1 a refusal. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            B = 3¶                        | §§                    | 3 | -1
            -mca B 3¶                     | §§                    | 3 | -1
            --mca B "3"¶                  | §§                    | 3 | 3
            B=3 # why¶                    | §§                    | 0 | 3
            §  B=3¶§                      | §§                    | 3 | 0
            B=3                           | §§                    | 3 | 0
            B=3¶B=5¶                      | §§                    | 5 | -1
            export OMPI_MCA_B=3¶          | §§                    | 0 | -1
            B=3¶                          | --tune @five          | 5 | -1
            B=3¶                          | --mca B 5             | 5 | 5
            B=3¶                          | --params @five        | 3 | 5
            -x OMPI_MCA_B=3¶              | --mca B 5             | 3 | 5
            -x OMPI_MCA_B=3¶              | --env                 | 3 | 5
            -x OMPI_MCA_B=3¶              | --params @five        | 3 | 5
            #¶                            | --mca ompi_B 3 --mca B 5         | 3 | 3
            #¶                            | --mca mca_base_param_files @five | 5 | 5
            """)
    void tuneFilesAreReadAsEachMpirunDoes(String tune, String more, int upTo4, int from5) throws IOException {
        Path file = write("tune", tune.replace("B", FORCED).replace('¶', '\n'));
        write("five", FORCED + "=5\n");
        String options = " --mca coll_tuned_use_dynamic_rules 1 --format json --tune " + file + " "
                + more.replace("B", FORCED).replace("@", scratch + "/");

        assertThat(Stream.of("4.1.4", "5.0.11").map(release -> {
                    Cli run = Cli.run(
                            "",
                            Map.of("OMPI_MCA_" + FORCED, "5"),
                            Cli.split("explain --ompi " + release + options + BCAST));
                    return run.status() == 2
                            ? -1
                            : !run.out().contains("\"forced\"") ? 0 : run.out().contains("\"pipeline\"") ? 3 : 5;
                }))
                .containsExactly(upTo4, from5);
    }

    @Test
    void anInstallGivesItsReleaseComponentsFilesAndRules() throws IOException {
        install(Files.readString(Path.of(SITE, "ompi-info-hcoll.txt")));
        write("etc/openmpi-mca-params.conf", "coll_hcoll_np = 16\ncoll_tuned_use_dynamic_rules = 0\n");
        write("home/.openmpi/mca-params.conf", "coll_tuned_dynamic_rules_filename = ~/site.rules\n");
        write("home/site.rules", "1 7 1 2 1 0 6 0 0\n");
        Map<String, String> shell = Map.of(
                "PATH", scratch + "/bin", "HOME", scratch + "/home", "OMPI_MCA_coll_tuned_use_dynamic_rules", "1");

        String bare = Cli.run("", shell, "check").unwrapped().out();

        assertThat(bare.replace(scratch + "/", ""))
                .contains(
                        "coll_tuned_use_dynamic_rules = 1  (the environment; overrides 0 from etc/openmpi-mca-params.conf:2)",
                        "served by tuned, and by hcoll from 16 ranks: allgather,",
                        "served by tuned: gather and scatter",
                        "home/site.rules loads on Open MPI 4.1.5");
        assertThat(Cli.run("", shell, "check", "--prefix", scratch.toString())
                        .unwrapped()
                        .out())
                .isEqualTo(bare);
        assertThat(Cli.run("check --prefix " + scratch + "/home").err()).contains("it has no bin/ompi_info");
    }

    @Test
    void aDumpWithoutAVersionIsNotGuessedAt() throws IOException {
        install("Open MPI v4.1.4\n");
        String options = " --params "
                + write("dump", "[n:1] orte_debug=false (default)\n[n:1] coll_tuned_scatter_min_procs=0 (default)\n")
                + " --rules " + write("rules", "rule-file-version-2\n1 7 1 2 1 0 6 0 0\n");

        assertThat(Cli.run("", Map.of("PATH", scratch + "/bin"), Cli.split("check" + options))
                        .out())
                .contains("does not load on Open MPI 4.1.4");
        assertThat(Cli.run("check" + options).out())
                .contains("does not load on Open MPI 4.1.0 to 4.1.7", "loads on Open MPI 4.1.8");
        assertThat(Cli.run("explain" + options + BCAST).err()).contains("only one loads");
    }

    @Test
    void eachLaunchIsJudgedByItselfAndCanBeReplayed() throws IOException {
        Path job = write("job.sh", """
                module load openmpi/4.1.6
                cat > made.rules <<EOF
                1 6 1 2 1 0 5 0 0
                EOF
                export OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_dynamic_rules_filename=made.rules
                mpirun -np 2 ./app
                mpirun -np 3 --mca btl self,tcp ./app
                """);

        String out = Cli.run("check --params " + job).unwrapped().out();

        assertThat(out)
                .contains(
                        "(launch 2) [two-proc-wrong-size]",
                        ":6, 2 ranks): made.rules loads on Open MPI 4.1.6: no findings");
        assertThat(Cli.run(out.replaceAll("(?s).*replay: collsim ([^\n]*).*", "$1"))
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("explain --params " + job + BCAST).err()).contains("choose one with --launch");
        assertThat(scratch.resolve("made.rules")).doesNotExist();
    }

    @Test
    void aMissingSwitchIsAnErrorUnlessSomethingUnseenMaySetIt() throws IOException {
        String launch = "mpirun --mca coll_tuned_dynamic_rules_filename /far/site.rules ./app\n";
        String certain = "check --params " + write("certain.sh", launch);

        assertThat(Cli.run(certain).out()).contains("error: dynamic rules are off", "[cannot-tell]");
        assertThat(Cli.run(certain + " " + SITE + "site.rules").out())
                .contains("error: dynamic rules are off")
                .doesNotContain("[cannot-tell]");
        assertThat(Cli.run("check --params " + write("open.sh", "source far.sh\n" + launch))
                        .unwrapped()
                        .out())
                .contains("open.sh:1 switches them on")
                .doesNotContain("error");
    }

    @Test
    void whatMayWellRunIsNoError() throws IOException {
        Path library = write("library.sh", "later() { export OMPI_MCA_coll_tuned_dynamic_rules_filename=$1; }\n");
        Path cluster = write("cluster.sh", "module load openmpi/4.1.4\nmpirun --mca btl tcp ./app\n");

        assertThat(Cli.run("check --params " + library).out())
                .contains("[cannot-tell]")
                .doesNotContain("error");
        assertThat(Cli.run("check --params " + cluster).out()).contains("warning: unless pml ucx or cm");
        assertThat(Cli.run("check --mca pml ob1 --params " + cluster).status()).isEqualTo(1);
    }

    @Test
    void manyLaunchesWithOneVerdictShareALine() throws IOException {
        Path job = write("job.sh", "for n in {1..20}; do mpirun -N $n ./app; done\n");

        assertThat(Cli.run("check --ompi 4.1 --params " + job).out())
                .contains("launches 1, 2, 3, 4, 5, 6 and 14 more (");
    }

    private void install(String answer) throws IOException {
        Path program = write("bin/ompi_info", "#!/bin/sh\ncat <<'EOF'\n" + answer + "EOF\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(scratch.resolve(name).getParent());
        return Files.writeString(scratch.resolve(name), text);
    }

    /** In the files, ¶ is a line's end and BAD sets a barrier that aborts on 3 ranks. The first file is checked. */
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
    job.sh=./run.sh ~ run.sh=export ON BAD¶mpirun -np 4 app                                    => run.sh:1:1: error: barrier
    job.sh=mpirun -np 4 ./wrap.sh app ~ wrap.sh=export ON BAD¶exec "$@"                        => wrap.sh:1:1: error: barrier
    job.sh=export ON¶if [ "$1" = x ]; then export BAD; fi¶mpirun app                           => warning: if '[ "$1" = x ]' is true
    job.sh=export ON BAD¶if [ -f x ]; then mpirun -np 4 app; exit; fi¶cd y || exit¶mpirun app  => error: barrier
    job.sh=export ON BAD¶[ -f x ] && export OMPI_MCA_btl=self,tcp¶mpirun app                   => error: barrier
    job.sh=export ON¶mpirun -np 2 -x BAD a : -np 2 b                                           => error: programs 1 and 2
    job.csh=#!/bin/csh¶set s = a¶if ($s == a) then¶setenv ON¶setenv BAD¶endif¶mpirun app       => job.csh:5:1: error: barrier
    m=#%Module¶set d .¶setenv ON¶setenv OMPI_MCA_coll_tuned_dynamic_rules_filename $d/r ~ r=1 6 1 2 1 0 5 0 0 => error: barrier
    m.lua=local n = "5"¶setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1")¶if isDir("/x") then setenv("OMPI_MCA_coll_tuned_barrier_algorithm", "" .. n) end => warning: if 'isDir("/x")' is true
    m.lua=setenv("A", "1")¶--[[¶setenv("OMPI_MCA_coll", "none")¶]]                             => no findings
    m.lua=setenv("A", "1")¶execute{cmd="x"}                                                    => [cannot-tell]
    """)
    void otherFilesAndBranchesAreFollowed(String files, String words) throws IOException {
        List<Path> written = new ArrayList<>();
        for (String file : files.split(" ~ ", -1)) {
            String[] parts = file.replace("ON", "OMPI_MCA_coll_tuned_use_dynamic_rules=1")
                    .replace("BAD", "OMPI_MCA_coll_tuned_barrier_algorithm=5")
                    .replaceAll("(setenv \\w+)=", "$1 ")
                    .split("=", 2);
            written.add(write(parts[0], parts[1].replace('¶', '\n') + "\n"));
        }
        assertThat(Cli.run("check --ompi 4.1.4 --params " + written.get(0)).out())
                .contains(words);
    }

    @Test
    void aCommandIsCheckedUnderTheRealEnvironmentAndNotRun() {
        Map<String, String> job = Map.of(
                "SLURM_NTASKS",
                "8",
                "SLURM_JOB_NUM_NODES",
                "2",
                "SLURM_TASKS_PER_NODE",
                "4(x2)",
                "OMPI_MCA_coll_tuned_use_dynamic_rules",
                "1",
                "OMPI_MCA_coll_tuned_barrier_algorithm",
                "5");
        Cli all = Cli.run("", job, Cli.split("check --ompi 4.1 -- srun touch " + scratch.resolve("ran")));
        assertThat(all.out()).contains("[two-proc-wrong-size]", "8 ranks, 4 ranks a node");
        assertThat(all.status()).isEqualTo(1);
        assertThat(Cli.run(all.unwrapped().out().replaceAll("(?s).*replay: collsim ([^\n]*).*", "$1"))
                        .status())
                .isEqualTo(1);
        assertThat(scratch.resolve("ran")).doesNotExist();
        assertThat(Cli.run("", job, Cli.split("check --ompi 4.1 -- srun -n 2 ./app"))
                        .status())
                .isZero();
        assertThat(Cli.run("", job, Cli.split("check --ompi 4.1 -- hostname")).err())
                .contains("does not start mpirun or srun");
    }
}
