package org.collsim.timings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.timings.Measurements.PingPongTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeasurementsTest {
    private static final Release RELEASE = Release.of("4.1.6");
    private static final ReadOptions PLAIN = ReadOptions.of(RELEASE);
    private static final String HEADER = "collective,algorithm,ranks,bytes,avg_us\n";
    private static final String OSU = """

            # OSU MPI Broadcast Latency Test v5.6.2
            # Size       Avg Latency(us)
            1                       2.50
            2                       3.50
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "collective,algorithm,ranks,bytes,avg_us\nbcast,6,8,1024,1234.5\n",
                "\uFEFFCollective,Algorithm,NP,Size,Avg (µs)\r\n\r\nMPI_Bcast,Binomial,8,1KiB,1234.5",
                "My timings\n\ncollective;algorithm;ranks;bytes;avg_us\n;;;;\nbcast;6;8;1.024;1.234,5\n",
                "avg_us\tbytes\tranks\talgorithm\tcollective\n1.2345e3\t1024.0\t8.0\t6.0\tbcast\n",
                "collective, algorithm, ranks, bytes, avg_us\n# a comment\nbcast, 6, 8, \"1,024\", \"1,234.5\"\n"
            })
    void readsCsvHoweverItWasSaved(String text) throws IOException {
        Measurements read = read("t.csv", text);
        assertThat(rows(read)).containsExactly("bcast 8 1024 binomial 1234.5 MEAN");
        assertThat(read.notes()).isEmpty();
    }

    @Test
    void namesHansChoices() throws IOException {
        Measurements read = read("t.csv", """
                collective,algorithm,segment_size,ranks,bytes,avg_us
                bcast,han_intra,,8,4,1
                bcast,HAN@intra,0,8,4,2
                bcast,han simple,16384,8,4,3
                bcast,han,,8,4,4
                alltoall,han_simple,,8,4,5
                """);
        assertThat(rows(read))
                .containsExactly(
                        "bcast 8 4 default 4.0 MEAN",
                        "bcast 8 4 han intra 2.0 MEAN",
                        "bcast 8 4 han intra (segment size 65536) 1.0 MEAN",
                        "bcast 8 4 han simple 3.0 MEAN");
        assertThat(read.notes()).singleElement().asString().contains("t.csv:6", "han has no alltoall algorithm");
        for (TimedChoice candidate : read.cells().get(0).times().keySet()) {
            Measurements again = read(RunName.stem(RELEASE, candidate, 8, Conditions.UNKNOWN) + "_run0.out", OSU);
            assertThat(again.cells().get(0).times()).containsOnlyKeys(candidate);
        }
    }

    @Test
    void takesTheMedianOfRepetitions() throws IOException {
        assertThat(rows(read("t.csv", HEADER + "bcast,6,8,4,1\nbcast,6,8,4,90\nbcast,6,8,4,2\n")))
                .containsExactly("bcast 8 4 binomial 2.0 MEAN");
    }

    @Test
    void namesEachBadRowAndKeepsTheRest() throws IOException {
        Measurements read = read("t.csv", HEADER + """
                bcast,6,8,4,NaN
                bcast,6,8,4,0
                bcast,6,8,4,-3
                bcast,warp,8,4,1
                bcast,6,8,4,1,5
                bcast,6,8,4,"1,500"
                bcast,6,8,4,7
                """);
        assertThat(rows(read)).containsExactly("bcast 8 4 binomial 7.0 MEAN");
        assertThat(String.join("\n", read.notes()))
                .contains(
                        "t.csv:2: left out: the time 'NaN'",
                        "t.csv:3: left out: the time '0'",
                        "t.csv:4: left out: the time '-3'",
                        "t.csv:5: left out: Open MPI 4.1.6 has no bcast algorithm 'warp'",
                        "t.csv:6: left out: the row has more fields",
                        "t.csv:7: left out: the comma in '1,500'");
    }

    @Test
    void refusesInputWithNothingUsable() {
        assertThatThrownBy(() -> Measurements.read(List.of(folder), PLAIN))
                .isInstanceOf(InputException.class)
                .hasMessage(folder + ": holds no usable timings");
        assertThatThrownBy(() -> read("t.csv", HEADER + "bcast,6,8,4,NaN\n")).hasMessageContaining("'NaN'");
        assertThatThrownBy(() -> read("t.csv", "collective,algorithm,ranks,bytes\n"))
                .hasMessageContaining("t.csv:1: the header has no column avg_us or max_us");
    }

    @Test
    void dividesTotalBytesOnlyWhereOsuCountsOneBlock() throws IOException {
        assertThat(rows(read("t.csv", """
                collective,algorithm,ranks,total_bytes,median_us
                allgather,4,8,1024,5
                reduce_scatter,3,8,1024,6
                """)))
                .containsExactly("allgather 8 128 ring 5.0 SLOWEST", "reduce_scatter 8 1024 ring 6.0 SLOWEST");
    }

    @Test
    void keepsJobsApartAndSaysSo() throws IOException {
        Path file = write("t.csv", "job," + HEADER + "a,bcast,6,8,4,1\nb,bcast,6,8,4,9\n");
        Measurements both = Measurements.read(List.of(file), PLAIN);
        assertThat(both.cells()).hasSize(2);
        assertThat(both.notes()).singleElement().asString().contains("differ in job: a and b");
        assertThat(rows(Measurements.read(List.of(file), PLAIN.withOnly("job", List.of("b")))))
                .containsExactly("bcast 8 4 binomial 9.0 MEAN");
    }

    @Test
    void prefersTheSlowestRankButNeverMixesMetricsInACell() throws IOException {
        Measurements read = read("t.csv", """
                collective,algorithm,ranks,bytes,avg_us,max_us
                bcast,1,8,4,1,9
                bcast,6,8,4,2,3
                bcast,1,8,8,1,9
                bcast,6,8,8,2,
                """);
        assertThat(rows(read))
                .containsExactly(
                        "bcast 8 4 basic_linear 9.0 SLOWEST",
                        "bcast 8 4 binomial 3.0 SLOWEST",
                        "bcast 8 8 basic_linear 1.0 MEAN",
                        "bcast 8 8 binomial 2.0 MEAN");
        assertThat(read.notes()).singleElement().asString().contains("differ in metric");
    }

    @Test
    void readsATreeOfLogsPastNoiseAndBrokenRuns() throws IOException {
        write("bcast/2_16ranks_run0.out", OSU + "2 more processes have sent help message\n4     4.50\n8   51");
        write("bcast/6_16ranks_run0.out", "mpirun could not start\n");
        write("bcast/detail.out", "#Nnodes Message_size 1\n16 1 99.0(0.1)\n");
        Measurements read = Measurements.read(List.of(folder), PLAIN);
        assertThat(rows(read))
                .containsExactly(
                        "bcast 16 1 chain (fanout 4) 2.5 MEAN",
                        "bcast 16 2 chain (fanout 4) 3.5 MEAN",
                        "bcast 16 4 chain (fanout 4) 4.5 MEAN");
        assertThat(String.join("\n", read.notes()))
                .contains("run0.out:6: skipped lines", "run0.out:8: left out: the log is cut off", "has no results");
    }

    @Test
    void readsALogThatWasTaggedOrPasted() throws IOException {
        String pasted = OSU.replace(' ', '\u00a0').replaceAll("(?m)^", "[1,0]<stdout>:\u001b[0m");
        assertThat(rows(read("6_4ranks.out", pasted))).hasSize(2).isEqualTo(rows(read("6_4ranks.out", OSU)));
    }

    @Test
    void readsBackTheNamesThatItGives() throws IOException {
        TimedChoice chain = new TimedChoice(new Choice(TunedAlgorithm.BCAST_CHAIN, 2, 8192, 0));
        Conditions conditions = new Conditions("", 2, 8, "", "");
        TimedCell cell = read(RunName.stem(RELEASE, chain, 12, conditions) + "_run1.out", OSU)
                .cells()
                .get(0);
        assertThat(cell.times()).containsOnlyKeys(chain);
        assertThat(cell.conditions()).isEqualTo(conditions);
        assertThat(cell.layout().ranksPerNode()).isEqualTo(8);
    }

    @Test
    void readsFullOsuTablesAndBarrier() throws IOException {
        Measurements read = read("3_4ranks_run0.out", """
                # OSU MPI-CUDA Allreduce Latency Test v7.4
                # Datatype: MPI_INT.
                # Size  Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations  Validation
                4   2.00   1.00   3.00   1000  Pass
                8   2.00   1.00   3.00   1000  Fail
                # OSU MPI Barrier Latency Test v7.4
                # Avg Latency(us)
                      7.25
                # OSU MPI Non-blocking Allreduce Latency Test v7.4
                # Size  Overall(us)
                4   9.00
                """);
        assertThat(rows(read))
                .containsExactly(
                        "allreduce 4 4 recursive_doubling 3.0 SLOWEST", "barrier 4 0 recursive_doubling 7.25 MEAN");
        assertThat(read.cells().get(0).conditions().buffers()).isEqualTo("cuda");
        assertThat(String.join("\n", read.notes())).contains("validation failed", "Non-blocking Allreduce");
    }

    @Test
    void knowsWhatImbMeansByTheSizeOfReduceScatter() throws IOException {
        String tables = """
                # Benchmarking PingPong
                # #processes = 2
                   #bytes #repetitions      t[usec]   Mbytes/sec
                        8         1000         1.50         5.33
                # Benchmarking Reduce_scatter
                # #processes = 4
                   #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
                        0         1000         0.00         0.00         0.00
                       64         1000         1.00         3.00         2.00
                """;
        Measurements old = read("a.txt", "#  Intel (R) MPI Benchmarks 2018, MPI-1 part\n" + tables);
        assertThat(rows(old)).containsExactly("reduce_scatter 4 64 default 3.0 SLOWEST");
        assertThat(old.pingPongs()).containsExactly(new PingPongTime(true, 8, 1.5));
        assertThat(rows(read("b.txt", "#  Intel(R) MPI Benchmarks 2021.3, MPI-1 part\n" + tables)))
                .containsExactly("reduce_scatter 4 256 default 3.0 SLOWEST");
    }

    @Test
    void takesWhatABareLogLacksFromTheOptions() throws IOException {
        Path log = write("log.txt", OSU);
        assertThatThrownBy(() -> Measurements.read(List.of(log), PLAIN)).hasMessageContaining("--given ranks=");
        ReadOptions given = PLAIN.withGiven("ranks", 6).withGiven("algorithm", "binomial");
        assertThat(rows(Measurements.read(List.of(log), given))).contains("bcast 6 2 binomial 3.5 MEAN");
    }

    @Test
    void readsASummaryWhoseHeaderRunsIntoItsFirstRow() throws IOException {
        write("gather/detail.out", "#Nnodes Message_size 0 1 2 8 1.50(0.01) 2.50 1.50\n4 8 3.50 4.50(0.20) 3.50\n");
        assertThat(rows(Measurements.read(List.of(folder), PLAIN)))
                .containsExactly(
                        "gather 2 8 default 1.5 MEAN",
                        "gather 2 8 basic_linear 2.5 MEAN",
                        "gather 4 8 default 3.5 MEAN",
                        "gather 4 8 basic_linear 4.5 MEAN");
    }

    @Test
    void keepsTheRowsBeforeTheCutInAPackedFile() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(HEADER.getBytes(UTF_8));
            for (int bytes = 1; bytes <= 20_000; bytes++) {
                out.write(("bcast,6,8," + bytes + ",123.456\n").getBytes(UTF_8));
            }
        }
        Path file = Files.write(folder.resolve("t.csv.gz"), Arrays.copyOf(packed.toByteArray(), packed.size() / 2));
        Measurements read = Measurements.read(List.of(file), PLAIN);
        assertThat(read.cells()).hasSizeBetween(5_000, 15_000).allMatch(cell -> cell.fastestMicros() == 123.456);
        assertThat(read.notes()).singleElement().asString().contains("cut off");
    }

    @Test
    void takesDefaultForAllgathervsOwnAlgorithmOnlyBesideAlgorithmZero() throws IOException {
        Measurements both = read("t.csv", HEADER + "allgatherv,ignore,16,8,10\nallgatherv,default,16,8,90\n");
        assertThat(both.cells().get(0).times()).hasSize(2);
        assertThat(both.cells().get(0).medianMicros(TimedChoice.DEFAULT)).isEqualTo(10);

        Measurements alone = read("t.csv", HEADER + "allgatherv,default,16,8,90\n");
        assertThat(alone.cells().get(0).medianMicros(TimedChoice.DEFAULT)).isEqualTo(90);
        assertThat(alone.notes()).singleElement().asString().contains("taken as algorithm 0");

        Measurements planned = read("t.csv", HEADER + "allgatherv,default,16,8,10\nallgatherv,1,16,8,90\n");
        assertThat(planned.cells().get(0).medianMicros(TimedChoice.DEFAULT)).isEqualTo(10);
        assertThat(planned.notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Transmit Size\n8 0.95 4\n",
                "Min Latency(us) Max Latency(us) Iterations Validation Transmit Size\n8 0.50 0.10 0.95 20 Pass 4\n"
            })
    void takesTheSizeThatADerivedDatatypeTransmits(String table) throws IOException {
        Measurements read =
                read("3_2ranks.out", "# OSU MPI Broadcast Latency Test v7.4\n# Size Avg Latency(us) " + table);
        assertThat(rows(read)).singleElement().asString().startsWith("bcast 2 4 pipeline 0.95");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# OSU MPI_Put Latency Test v7.4\n# Size Latency (us)",
                "# OSU OpenSHMEM Put Test",
                "# Benchmarking PingPing"
            })
    void anotherTitleEndsATable(String title) throws IOException {
        Measurements read = read("3_2ranks.out", OSU + title + "\n1024 0.15\n");
        assertThat(read.cells()).extracting(TimedCell::bytes).containsExactly(1L, 2L);
        assertThat(read.notes()).hasSize(1);
    }

    @Test
    void dropsASizeThatLeavesNoElement() throws IOException {
        Measurements read = read("1_8ranks.out", """
                # OSU MPI Reduce_scatter_block Latency Test v7.4
                # Datatype: MPI_CHAR.
                # Size       Avg Latency(us)
                4                       0.23
                8                       5.00
                """);
        assertThat(read.cells()).extracting(TimedCell::bytes).containsExactly(8L);
        assertThat(read.notes()).singleElement().asString().contains("count 0");
    }

    private Measurements read(String name, String text) throws IOException {
        return Measurements.read(List.of(write(name, text)), PLAIN);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> rows(Measurements measurements) {
        List<String> rows = new ArrayList<>();
        for (TimedCell cell : measurements.cells()) {
            cell.times()
                    .forEach((candidate, times) -> rows.add(cell.collective() + " " + cell.ranks() + " " + cell.bytes()
                            + " " + candidate.describe(RELEASE) + " " + times.medianMicros() + " " + cell.metric()));
        }
        return rows;
    }
}
