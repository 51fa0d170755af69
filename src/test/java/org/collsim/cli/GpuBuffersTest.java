package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.mca.Setting;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected answers come from Open MPI's source code. */
class GpuBuffersTest {
    private static final String CAVEAT = "from the source code, not tested on a GPU";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1.6  | allreduce --np 4                                        | true  | ok
            5.0.11 | allreduce --layout aabb                                 | true  | ok
            4.1.6  | allreduce --np 4 --mca coll ^cuda                       | false | crash
            6.0    | allreduce --np 4 --mca coll ^cuda                       | false | crash
            6.0    | allreduce --np 4 --mca coll ^accelerator                | false | crash
            4.1.6  | allreduce --np 4 --mca coll tuned,basic,libnbc,self     | false | crash
            4.1.6  | allreduce --np 4 --mca coll_cuda_priority 20            | false | crash
            5.0.11 | allreduce --layout aabb --mca coll_han_priority 100     | false | crash
            5.0.11 | allreduce --np 4 --mca coll_han_priority 100            | true  | ok
            4.1.6  | allreduce --np 4 --mca opal_cuda_support 0              | false | crash
            5.0.11 | allreduce --np 4 --mca opal_cuda_support 0              | true  | ok
            5.0.11 | bcast --np 4 --mca accelerator null                     | false | unknown
            4.1.6  | allreduce --np 4 --type vector(2,1,2,int)               | true  | unknown
            4.1.6  | reduce --np 4 --non-commutative --root 3 --mca coll ^cuda | false | unknown
            4.1.6  | exscan --np 2 --mca coll ^cuda                          | false | ok
            4.1.6  | exscan --np 4 --mca coll ^cuda                          | false | crash
            4.1.6  | reduce_scatter --np 4                                   | false | ok
            4.1.6  | reduce_scatter --np 4 --non-commutative                 | false | ok
            4.1.6  | reduce_scatter --np 4 --mca coll ^cuda                  | false | ok
            6.0    | reduce_scatter --np 4                                   | true  | ok
            5.0.10 | reduce_scatter_block --np 4 --in-place                  | true  | wrong or crash
            5.0.11 | reduce_scatter_block --np 4 --in-place                  | true  | ok
            5.0.11 | iallreduce --np 4                                       | false | crash
            6.0    | ireduce_scatter --np 4                                  | false | crash
            5.0.11 | ibcast --np 4                                           | false | ok
            5.0.11 | bcast --layout aabb                                     | false | ok
            6.0    | bcast --np 4 --type-size 256                            | true  | ok
            6.0    | bcast --np 4 --type-size 257                            | false | ok
            """)
    void explainAndTraceAgreeAndNameTheirEvidence(String release, String call, boolean copied, String outcome) {
        String options = " --buffers gpu --count 1 --ompi " + release + " --collective " + call;

        assertThat(Cli.run("explain" + options).out()).contains("outcome    " + outcome + " (" + CAVEAT + ")");
        assertThat(Cli.run("trace" + options).out()).containsPattern("verdict: " + outcome + ".*" + CAVEAT);
        for (String command : List.of("explain", "trace")) {
            assertThat(Cli.run(command + " --format json" + options).out().replaceAll("\":\\s*", "\":"))
                    .contains("\"caveat\":\"" + CAVEAT, "\"copied_to_host\":" + copied, "\"buffers\":\"gpu\"");
        }
    }

    @Test
    void aBuildWithoutCollCudaCopiesNothing() {
        Configuration stock = Configuration.of("4.1.6");
        Collsim site = Collsim.of(stock.withParameters(stock.parameters()
                .with(List.of(Setting.ofBuilt("coll", List.of("basic", "libnbc", "self", "tuned"))))));

        assertThat(site.explain(onGpu(Collective.ALLREDUCE)).outcomes()).containsExactly(Outcome.CRASH);
        assertThat(site.explain(onGpu(Collective.BCAST)).outcomes()).containsExactly(Outcome.UNKNOWN);
    }

    @Test
    void checkBlamesTheSettingThatMatters() {
        String check = "check --ompi 5.0.11 --mca coll ^hcoll --mca coll_tuned_priority 31 --mca coll_han_priority ";
        Cli broken = Cli.run(check + "100 --buffers gpu");
        Cli working = Cli.run(check + "70 --buffers gpu");

        assertThat(broken.out())
                .containsOnlyOnce("[gpu-call-broken]")
                .containsPattern("gpu-call-broken]\\s+\\| coll_han_priority = 100");
        assertThat(broken.status()).isOne();
        assertThat(working.out()).contains("note: on GPU buffers, iallreduce", CAVEAT);
        assertThat(working.status()).isZero();
        assertThat(Cli.run(check + "100").out()).doesNotContain("GPU");
    }

    @ParameterizedTest
    @CsvSource({
        "bcast,^cuda,0,note",
        "allreduce,^cuda,1,gpu-call-broken",
        "reduce_scatter_block,^sm,1,gpu-call-unsupported"
    })
    void withAProfileOnlyItsCallsCount(String collective, String list, int status, String words) throws IOException {
        Path profile = Files.writeString(
                scratch.resolve("calls.tsv"),
                "collective\tcomm_size\tcount\ttype_size\tcalls\n" + collective + "\t4\t8\t4\t1\n");

        Cli run = Cli.run("check --ompi 4.1.6 --buffers gpu --mca coll " + list + " --profile " + profile)
                .unwrapped();

        assertThat(run.out()).as(run.err()).contains(words, CAVEAT);
        assertThat(run.status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"MPI-CUDA,'',GPU", "MPI-ROCM,'',GPU", "MPI,-d cuda,GPU", "MPI,'',HOST"})
    void anOsuLogStatesItsBuffers(String title, String option, BufferKind kind) throws IOException {
        Path log = Files.writeString(scratch.resolve("run.log"), """
                mpirun -np 4 osu_allreduce %s
                # OSU %s Allreduce Latency Test v7.3
                # Size       Avg Latency(us)
                4                       2.50
                """.formatted(option, title));

        assertThat(read(log).cells()).extracting(cell -> cell.call().buffers()).containsExactly(kind);
    }

    @Test
    void gpuAndHostTimesAreNotPooled() throws IOException {
        Path table = Files.writeString(scratch.resolve("times.csv"), """
                collective,algorithm,ranks,bytes,max_us,buffers
                bcast,0,4,8,1,
                bcast,0,4,8,1,cpu
                bcast,0,4,8,9,cuda
                """);

        assertThat(read(table).cells())
                .extracting(cell -> cell.call().buffers() + " " + cell.fastestMicros())
                .containsExactlyInAnyOrder("host 1.0", "gpu 9.0");
    }

    /** Without coll/cuda, reduce_scatter works on GPU buffers by halving, but not by way of a reduce. */
    @ParameterizedTest
    @CsvSource({"host,'',non-overlapping", "cuda,'',recursive_halving", "'',--buffers gpu,recursive_halving"})
    void tuneWritesNoRuleThatBreaksGpuCalls(String buffers, String option, String runs) throws IOException {
        StringBuilder rows = new StringBuilder("collective,algorithm,ranks,bytes,max_us,buffers\n");
        for (int bytes = 16; bytes <= 4096; bytes *= 2) {
            rows.append(
                    ("reduce_scatter,0,4,%1$d,90,%2$s\nreduce_scatter,1,4,%1$d,10,%2$s\n").formatted(bytes, buffers));
        }
        Path table = Files.writeString(scratch.resolve("times.csv"), rows);
        Path rules = scratch.resolve("site.rules");
        String site = " --ompi 4.1.6 --mca coll ^cuda ";

        Cli tune = Cli.run("tune " + table + site + "--assume all -o " + rules + " " + option);

        assertThat(tune.status()).as(tune.err()).isZero();
        assertThat(tune.err().contains("not tested on a GPU")).isEqualTo(!buffers.equals("host"));
        assertThat(Cli.run("explain" + site + "--collective reduce_scatter --np 4 --bytes 256 --rules " + rules)
                        .out())
                .contains("executed   " + runs);
    }

    private static Measurements read(Path file) {
        return Measurements.read(List.of(file), ReadOptions.of(Release.of("4.1.6")));
    }

    private static Call onGpu(Collective collective) {
        return Call.of(collective, 4, 8, 4).withBuffers(BufferKind.GPU);
    }
}
