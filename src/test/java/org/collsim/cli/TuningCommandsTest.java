package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.collsim.sim.machine.MachineFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningCommandsTest {
    private static final String EXAMPLE = " docs/examples/cluster-simulated.csv --ompi 4.1.6";

    /** On 2 ranks 4.1 picks recursive_doubling, at 3 us; its rows of algorithm 0 say 6. */
    private static final String BARRIERS = """
            collective,algorithm,ranks,avg_us
            barrier,0,2,6
            barrier,1,2,2
            barrier,2,2,8
            barrier,3,2,3
            """;

    /** Most ranks leave linear reduce (1) early, and rabenseifner (7) where it falls back to that. */
    private static final String REDUCES = """
            collective,algorithm,ranks,bytes,avg_us,max_us
            reduce,5,256,8,0.411,5.297
            reduce,6,256,8,0.552,6.416
            reduce,1,256,8,0.337,37.118
            reduce,7,256,8,0.333,36.589
            reduce,5,256,256,0.564,6.351
            reduce,6,256,256,0.765,7.690
            reduce,1,256,256,0.414,53.758
            reduce,7,256,256,0.419,54.348
            reduce,7,256,2048,8.447,12.671
            reduce,5,256,2048,1.632,12.841
            reduce,6,256,2048,2.289,15.697
            reduce,1,256,2048,1.254,228.467
            """;

    @TempDir
    Path folder;

    @Test
    void tunesChecksAndScoresAFile() {
        Path rules = folder.resolve("site.rules");
        Cli tuned = Cli.run("tune" + EXAMPLE + " --format json -o " + rules);
        assertThat(tuned.out()).contains("\"held_out_gain\"", "\"coll_tuned_dynamic_rules_filename\": \"" + rules);
        assertThat(Cli.run("check " + rules + " --ompi 4.1.6").status()).isZero();
        String gain = tuned.out()
                .lines()
                .filter(line -> line.contains("\"gain\""))
                .findFirst()
                .orElseThrow();
        assertThat(Cli.run("score " + rules + EXAMPLE + " --format json").out()).contains(gain);
    }

    @Test
    void withoutAnOutputFileStandardOutputIsTheRulesAlone() {
        Cli tuned = Cli.run("tune" + EXAMPLE + " --only collective=bcast");
        assertThat(tuned.out()).startsWith("# Rules for").doesNotContain("at least", "allreduce");
        assertThat(tuned.err()).contains("at least");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0                    |                     | 0 | all 1 1.500 1.500 1.000",
                "0                    | --default-cost rows | 0 | all 1 3.000 3.000 1.000",
                "1 6 1 2 1 0 1 0 0    |                     | 0 | all 1 1.500 1.000 1.500",
                "1 6 1 2 1 0 4 0 0    |                     | 0 | 4.000 bruck (untimed) linear",
                "1 6 1 2 1 0 9 0 0    |                     | 1 | algorithm 9 (fails)",
                "1 6 1 2 1 8 1 0 0    |                     | 1 | all 1 1.500 1.500 1.000"
            })
    void scoresAsWorkedByHand(String rules, String option, int status, String expected) throws IOException {
        Path timings = Files.writeString(folder.resolve("t.csv"), BARRIERS);
        Path file = Files.writeString(folder.resolve("rules"), rules);
        Cli scored = Cli.run("score " + file + " " + timings + " --ompi 4.1.6 " + (option == null ? "" : option));
        assertThat(scored.out().replaceAll(" +", " ")).contains(expected);
        assertThat(scored.status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"'', 1.000", "--metric mean, 0.098"})
    void theMeanAloneCostsTheSlowestRankNothingUnlessItIsAskedFor(String option, String gain) throws IOException {
        Path both = Files.writeString(folder.resolve("both.csv"), REDUCES);
        Path mean = Files.writeString(folder.resolve("mean.csv"), REDUCES.replaceAll(",[^,\n]*\n", "\n"));
        Path rules = folder.resolve("rules");
        assertThat(Cli.run("tune " + mean + " --ompi 4.1.6 -o " + rules + " " + option)
                        .status())
                .isZero();
        assertThat(Cli.run("score " + rules + " " + both + " --ompi 4.1.6").out())
                .containsPattern("all .* " + gain);
    }

    @ParameterizedTest
    @CsvSource({"4, true", "40, false"})
    void aMeasuredSlowestRankOverridesTheSimulator(int slowest, boolean ruled) throws IOException {
        Path timings = Files.writeString(
                folder.resolve("t.csv"),
                "collective,algorithm,ranks,bytes,avg_us,max_us\nreduce,5,256,8,2,10\nreduce,6,256,8,3,\nreduce,1,256,8,1,"
                        + slowest + "\n");
        assertThat(Cli.run("tune " + timings + " --ompi 4.1.6").out().contains("linear:"))
                .isEqualTo(ruled);
    }

    @Test
    void aFilterHoldsWhole() {
        assertThat(Cli.run("tune" + EXAMPLE + " --only ranks=8,ranks=16,collective=bcast,gather")
                        .out())
                .contains("From 40 measured cells");
        Cli simulated = Cli.run("tune --ompi 4.1.6 --machine infiniband --ranks 12 --only collective=allreduce");
        assertThat(simulated.out() + simulated.err()).contains("allreduce").doesNotContain("bcast", "barrier");
    }

    @Test
    void collectiveIsTheSameFilterInBothCommands() {
        Path rules = folder.resolve("rules");
        assertThat(Cli.run("tune" + EXAMPLE + " --collective bcast").out())
                .isEqualTo(
                        Cli.run("tune" + EXAMPLE + " --only collective=bcast").out());
        Cli.run("tune" + EXAMPLE + " -o " + rules);
        assertThat(Cli.run("score " + rules + EXAMPLE + " --collective bcast,gather")
                        .out())
                .contains("bcast", "gather")
                .doesNotContain("allreduce");
        assertThat(Cli.run("tune --help").out() + Cli.run("score --help").out())
                .contains("--collective")
                .doesNotContain("--rules");
    }

    /** On 2 ranks linear takes 2 us, the default's pick 3 and the double ring 8. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 | 0 |                 | 0 | 1 cell changed, none for the worse by more than 10%",
                "0 | 1 |                 | 1 | barrier 2 0 B linear 2.0 recursive_doubling 3.0 1.500",
                "0 | 1 | --tolerance 50% | 0 | more than 50%",
                "0 | 1 | --tolerance 49  | 1 | more than 49%",
                "0 | 1 | --tolerance 0.6 | 0 | more than 60%",
                "4 | 1 |                 | 1 | bruck (untimed) 8.0",
                "1 | 4 |                 | 0 | a loss cannot be seen",
                "0 | 1 | --format json   | 1 | \"ratio\": 1.5"
            })
    void againstAnOlderFileEachCellCounts(int now, int was, String option, int status, String expected)
            throws IOException {
        Path timings = Files.writeString(folder.resolve("t.csv"), BARRIERS);
        Path file = Files.writeString(folder.resolve("new"), "1 6 1 2 1 0 " + now + " 0 0");
        Path old = Files.writeString(folder.resolve("old"), "1 6 1 2 1 0 " + was + " 0 0");
        Cli scored = Cli.run("score " + file + " " + timings + " --ompi 4.1.6 --against " + old + " "
                + (option == null ? "" : option));
        assertThat(scored.out().replaceAll(" +", " ")).contains(expected);
        assertThat(scored.status()).isEqualTo(status);
    }

    @Test
    void anUpdateShowsItsChangeWithTimesAndNeverReplacesItsInput() throws IOException {
        Path timings = Files.writeString(folder.resolve("t.csv"), BARRIERS);
        String text = "1\n6\n1\n2\n1\n0 2 0 0\n";
        Path old = Files.writeString(folder.resolve("old"), text);
        String update = "tune " + timings + " --ompi 4.1.6 --update " + old + " -o ";
        assertThat(Cli.run(update + folder.resolve("new")).out().replaceAll(" +", " "))
                .contains("\n+0 1 0 0 # linear: ", "barrier 2 0 B double_ring 8.0 linear 2.0 0.250");
        assertThat(Cli.run(update + old).err()).contains("would overwrite");
        assertThat(old).hasContent(text);
    }

    @Test
    void hansFileGoesBesideTunedsAndReplacesNoStrangersFile() throws IOException {
        StringBuilder rows = new StringBuilder("collective,algorithm,ranks,ppn,bytes,max_us\n");
        for (int bytes = 4; bytes <= 1 << 20; bytes *= 4) {
            rows.append("bcast,0,8,4," + bytes + "," + (bytes < 1024 ? 5 : 20) + "\nbcast,1,8,4," + bytes + ",10\n");
        }
        Path timings = Files.writeString(folder.resolve("t.csv"), rows);
        Path rules = folder.resolve("site.rules");
        Path han = Files.writeString(folder.resolve("site.rules.han"), "precious");
        String tune = "tune " + timings + " --ompi 5.0.11";
        assertThat(Cli.run(tune + " -o " + rules).err()).contains("--han-output");
        assertThat(Cli.run(tune + " -o " + rules + " --han-output " + timings).err())
                .contains("would overwrite");
        assertThat(han).hasContent("precious");
        assertThat(rules).doesNotExist();
        assertThat(Cli.run(tune).err()).contains("1024 tuned", "HAN_FILE");

        Files.delete(han);
        for (int run = 0; run < 2; run++) {
            assertThat(Cli.run(tune + " -o " + rules).out()).contains("coll_han_dynamic_rules_filename " + han);
        }
        assertThat(Cli.run("score " + rules + " " + timings + " --ompi 5.0.11 --han-rules " + han)
                        .out())
                .containsPattern("all +10 +1.516 +1.000");
    }

    /** Linear halves the small one's time, and doubles the large one's. */
    @Test
    void aProfileGetsRulesForItsOwnCallsAndTheShareThatTheySave() throws IOException {
        StringBuilder rows = new StringBuilder("collective,algorithm,ranks,bytes,max_us\n");
        for (int bytes = 4; bytes <= 1 << 20; bytes *= 2) {
            for (int id = 1; id <= 9; id++) {
                rows.append("bcast," + id + ",32," + bytes + "," + (id != 1 ? 10 : bytes < 1 << 16 ? 5 : 20) + "\n");
            }
        }
        Path timings = Files.writeString(folder.resolve("t.csv"), rows);
        Path calls = Files.writeString(folder.resolve("calls.tsv"), """
                collective\tcomm_size\tcount\ttype_size\tcommutative\tcalls\ttotal_us
                bcast\t32\t100\t8\t1\t50\t600
                bcast\t32\t100000\t8\t1\t1\t300
                allreduce\t32\t1\t8\t1\t7\t100
                """);
        Path rules = folder.resolve("rules");
        String shared = " " + timings + " --ompi 4.1.6 --profile " + calls;
        String saving = "saves 300.0 of 1000.0 us. The timings cover 90.0%";
        assertThat(Cli.run("tune" + shared + " -o " + rules).out()).contains(saving);
        assertThat(Cli.run("score " + rules + shared).out()).contains(saving);
        assertThat(Files.readString(rules).replaceAll("#.*", "").strip().replaceAll("\\s+", " "))
                .isEqualTo("1 7 3 2 1 0 0 0 0 32 3 0 0 0 0 512 1 0 0 1024 0 0 0 33 1 0 0 0 0");
    }

    @Test
    void badTimingsLeaveAnExistingFileAsItWas() throws IOException {
        Path timings =
                Files.writeString(folder.resolve("t.csv"), "collective,algorithm,ranks,avg_us\nbarrier,1,2,NaN\n");
        Path rules = Files.writeString(folder.resolve("site.rules"), "precious");
        Cli tuned = Cli.run("tune " + timings + " --ompi 4.1.6 -o " + rules);
        assertThat(tuned.status()).isEqualTo(2);
        assertThat(tuned.err()).contains("t.csv:2", "'NaN'");
        assertThat(rules).hasContent("precious");
        assertThat(folder.toFile().list()).hasSize(2);
    }

    @Test
    void calibratesAMachineThatReadsBack() {
        Path machine = folder.resolve("cluster.json");
        Cli fitted = Cli.run("calibrate" + EXAMPLE + " --only collective=gather --only ranks=4,16 -o " + machine);
        assertThat(fitted.out()).contains("held out", "gather");
        assertThat(MachineFile.read(machine).ranksPerNode()).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tune                                   | name the timings",
                "tune x.csv                             | x.csv: no such file",
                "tune x.csv --assume luck               | cannot be assumed",
                "tune x.csv --ranks 1                   | from 2 to",
                "tune x.csv --ranks 65537               | limit of 65536",
                "tune x.csv --price -1                  | price of a rule",
                "tune x.csv --only colour=red           | is not one of",
                "tune x.csv --rules a                   | use --update",
                "score a x.csv --tolerance 5            | goes with --against",
                "score a x.csv --against b --tolerance x | is a percentage",
                "tune --machine ethernet --only ranks=8 | there are none",
                "plan                                   | --np 256",
                "plan --np 8 --format slurm             | add --ppn",
                "plan --np 8 --budget 5                 | go together",
                "plan --np 8 --collective scan          | no benchmark for scan",
                "plan --np 8 --repetitions 0            | repetitions are from 1"
            })
    void refusesWhatItCannotUse(String command, String message) {
        Cli refused = Cli.run(command + " --ompi 4.1.6");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains(message);
    }
}
