package org.collsim.timings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFactsTest {
    private static final String FORCE = "--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_bcast_algorithm";

    @TempDir
    Path folder;

    private ReadOptions options = ReadOptions.of(Release.of("5.0.11"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bcast_alg6_np16.log                 | 16 binomial
            np16/algo-6.txt                     | 16 binomial
            16ranks/binomial/osu_bcast.out      | 16 binomial
            bcast_alg6_16ranks.out              | 16 binomial
            bcast-knomial-tree-np16.txt         | 16 knomial (fanout 4)
            binomial_2nodes_8ppn.txt            | 16 nodes=2 ppn=8 binomial
            osu_bcast.Split-Binary-Tree.np=16   | 16 split_binary_tree
            linear_16_procs_2_nodes_run_3.out   | 16 nodes=2 basic_linear
            2024_np_16_alg_3_seg8k.out          | 16 pipeline (segment size 8192)
            np16ppn8_han_simple.log             | 16 ppn=8 han simple
            baseline_np16_by-node.log           | 16 map_by=node default
            """)
    void readsAName(String name, String meaning) throws IOException {
        write(name, "RUN\n");
        assertThat(runs()).containsExactly(meaning + " x1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            + mpirun -np 16 FORCE 6 ./osu_bcast -n 4                          | 16 binomial
            $ /opt/bin/mpiexec -n 16 -N 16 FORCE "chain" osu_bcast            | 16 nodes=1 ppn=16 chain (fanout 4)
            Running: mpirun --np 16 --map-by ppr:8:node --mca coll ^han FORCE 1 x | 16 nodes=2 ppn=8 basic_linear
            mpirun -np 16 FORCE 3 --mca coll_tuned_bcast_algorithm_segmentsize 1024 x | 16 pipeline (segment size 1024)
            mpirun -np 16 --mca coll_tuned_use_dynamic_rules 0 --mca coll_tuned_bcast_algorithm 6 x | 16 default
            mpirun -np 16 --mca pml ob1 --mca coll_han_use_bcast_algorithm simple x | 16 job=pml:ob1 han simple
            OMPI_MCA_coll_tuned_bcast_algorithm=6 srun -N1 --ntasks=16 osu_bcast | 16 nodes=1 ppn=16 binomial
            '### Algorithm: 6, 16 ranks ###'                                  | 16 binomial
            === binary tree on 16 ranks, 2 nodes ===                          | 16 nodes=2 binary_tree
            12:00:01 testing algorithm knomial with np=16                     | 16 knomial (fanout 4)
            """)
    void readsACommandOrAHeadingBeforeTheName(String line, String meaning) throws IOException {
        write("alg2_np4.out", line + "\nRUN\n");
        assertThat(runs()).containsExactly(meaning + " x1");
    }

    @Test
    void tellsTheRunsOfOneFileApartAndShowsHow() throws IOException {
        write("slurm-101.out", """
                + mpirun -np 16 ./osu_bcast
                RUN
                + OMPI_MCA_coll_tuned_use_dynamic_rules=1
                + OMPI_MCA_coll_tuned_bcast_algorithm=1
                + mpirun -np 16 ./osu_bcast
                RUN
                + mpirun -np 16 ./osu_bcast
                RUN
                + export OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=6
                + mpirun -np 16 ./osu_bcast
                RUN
                + mpirun -np 8 ./osu_bcast
                RUN
                + unset OMPI_MCA_coll_tuned_bcast_algorithm
                + mpirun -np 8 ./osu_bcast
                RUN
                """);
        assertThat(runs())
                .containsExactly(
                        "8 default x1", "8 binomial x1", "16 default x2", "16 basic_linear x1", "16 binomial x1");
        assertThat(read().notes())
                .hasSize(5)
                .anyMatch(
                        note -> note.endsWith("slurm-101.out:9: bcast on 16 ranks by basic_linear, from its command"));
    }

    @Test
    void aHeadingHoldsUntilAnotherOrOneThatIsNotUnderstood() throws IOException {
        write(
                "all.log",
                "np 4\nalgorithm 3 segment 1024\nRUN\nrun 2\nRUN\nalgorithm 5\nRUN\nnp 8\nRUN\nand now my idea\nRUN\n");
        assertThat(runs())
                .containsExactly(
                        "4 pipeline (segment size 1024) x2", "4 binary_tree x1", "8 default x1", "8 binary_tree x1");
    }

    @Test
    void aHeadingDoesNotOutliveTheCommandThatForcedIt() throws IOException {
        write("all.log", "coll_tuned_bcast_algorithm=6\nmpirun -np 4 FORCE 6 x\nRUN\nmpirun -np 4 x\nRUN\n");
        assertThat(runs()).containsExactly("4 default x1", "4 binomial x1");
    }

    @Test
    void aPatternsAlgorithmEndsAtAHeadingThatItDoesNotMatch() throws IOException {
        options = options.withPatterns(List.of("case {algorithm}"));
        write("np4.log", "case 6\nRUN\nRUN\nbaseline\nRUN\n");
        assertThat(runs()).containsExactly("4 default x1", "4 binomial x2");
    }

    @Test
    void neverPoolsRunsThatCannotBeToldApart() throws IOException {
        options = options.withGiven("ranks", 16);
        write("a1.log", "RUN\n");
        write("a6.log", "RUN\n");
        assertThatThrownBy(this::read).hasMessageContainingAll("a1.log:2", "a6.log:2", "--pattern");
        write("bcast_default.log", "RUN\n");
        write("two.log", "RUN\nRUN\n");
        assertThat(runs()).containsExactly("16 default x1");
        assertThat(read().notes())
                .anyMatch(note -> note.contains("a1.log:2: left out: several runs may be the default"));
        options = options.withPatterns(List.of("/a{algorithm}.log"));
        assertThat(runs()).containsExactly("16 default x1", "16 basic_linear x1", "16 binomial x1");
    }

    @Test
    void poolsNamesThatDifferOnlyInTheRunsNumber() throws IOException {
        write("bcast_np4_run1.log", "RUN\n");
        write("bcast_np4_run2.log", "RUN\n");
        assertThat(runs()).containsExactly("4 default x2");
    }

    @Test
    void aPatternReadsHeadingsToo() throws IOException {
        options = options.withPatterns(List.of("case {algorithm} / {nodes}x{ppn} * {ranks}!"));
        write("all.log", "case binomial / 2x8 gives 16!\nRUN\ncase 1 / 2x8 gives 16!\nRUN\n");
        assertThat(runs()).containsExactly("16 nodes=2 ppn=8 basic_linear x1", "16 nodes=2 ppn=8 binomial x1");
        options = options.withPatterns(List.of("{alg}{size}"));
        assertThatThrownBy(this::read).hasMessageContaining("not {size}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mpirun -np 16 FORCE $alg x                                          | cannot tell which algorithm '$alg' is
            mpirun -np 16 -N 8 FORCE 6 x                                        | han took this run
            mpirun -np 16 FORCE 0 --mca coll_tuned_dynamic_rules_filename r x   | under a rule file
            mpirun -np 16 FORCE 1 x;mpirun -np 16 FORCE 6 x                     | several commands
            mpirun -np 16 --mca coll ^han x                                     | several runs may be the default
            """)
    void leavesOutARunThatIsNotWhatItSeems(String lines, String why) throws IOException {
        write("default_16ranks.out", "RUN\n");
        write("job.out", lines.replace(';', '\n') + "\nRUN\n");
        assertThat(runs()).containsExactly("16 default x1");
        assertThat(String.join("\n", read().notes())).contains(why);
    }

    @Test
    void imbsTablesShareTheirRunsCommand() throws IOException {
        String table =
                "#---\n# Benchmarking %s\n# #processes = %d\n#---\n#bytes #repetitions t_max[usec]\n8 1000 1.50\n";
        write(
                "bcast_job.out",
                "+ mpirun -np 16 --mca coll ^han FORCE 6 IMB-MPI1\n#  Intel(R) MPI Benchmarks 2021.3\n# Machine : x86\n"
                        + table.formatted("Bcast", 8) + table.formatted("Bcast", 16) + table.formatted("Reduce", 16));
        assertThat(runs()).containsExactly("8 binomial x1", "16 binomial x1", "16 default x1");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(
                folder.resolve(name),
                text.replace("FORCE", FORCE)
                        .replace("RUN", "# OSU MPI Broadcast Latency Test v7.3\n# Size Avg Latency(us)\n4 3.00"));
    }

    private Measurements read() {
        return Measurements.read(List.of(folder), options);
    }

    private List<String> runs() {
        List<String> runs = new ArrayList<>();
        for (TimedCell cell : read().cells()) {
            String conditions = String.join(" ", cell.conditions().labels()).replace("buffers=host", "");
            cell.times()
                    .forEach((candidate, times) -> runs.add(cell.ranks() + " " + conditions
                            + candidate.describe(options.release()) + " x" + times.repetitions()));
        }
        return runs;
    }
}
