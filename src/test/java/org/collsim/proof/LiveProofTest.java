package org.collsim.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.collsim.cli.Cli;
import org.collsim.datatype.RealInstall;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveProofTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "sound, 2/2/1/2/1/0 4 0 0/7/1/2/1/0 1 0 0, in force, in force, OMPI_MCA_pml=ob1",
        "forced, 1/7/1/2/1/0 1 0 0, , not in force, OMPI_MCA_coll_tuned_bcast_algorithm=1",
        "untuned, 1/7/1/2/1/0 1 0 0, , not in force, OMPI_MCA_coll=^tuned",
        "short, 1/2/1/2/1/0 4 0 0/7/1/2/1/0 1 0 0, in force, not in force, AS_INSTALLED=0",
        "dropped, 2/2/1/2/1/0 4 0 0/7/1/2/2/64 1 0 0/4096 3 0 0, not in force, not in force, AS_INSTALLED=0",
        "inert, 1/7/2/2/3/0 1 0 0/16384 2 4 0/8/1/0 0 0 0, , not in force, AS_INSTALLED=0"
    })
    void theRealLibraryShowsWhetherTheFileIsInForce(
            String name, String lines, String allreduce, String bcast, String site)
            throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        for (String program : List.of("osu_bcast", "osu_allreduce")) {
            install.succeed("env OMPI_CC=cc " + RealInstall.tool("mpicc") + " -o " + folder.resolve(program)
                    + " src/test/programs/repeat_call.c");
        }
        String version = install.succeed(RealInstall.tool("ompi_info") + " --version")
                .replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1");
        Path rules = Files.writeString(folder.resolve(name + ".rules"), lines.replace('/', '\n') + "\n");
        String prove = "prove --ompi " + version + " --rules " + rules;
        Path job = folder.resolve("job.sh");
        Path results = folder.resolve("proof");

        Cli written = Cli.run(prove + " --np 4 --programs " + folder + " --results " + results + " -o " + job);
        assertThat(written.status()).as(written.err()).isZero();
        install.succeed("env " + site + " 'MPIRUN=" + RealInstall.mpirun() + "' " + job);
        Cli read = Cli.run(prove + " " + results);

        assertThat(read.out()).containsPattern("bcast +4 +1 KiB +" + bcast + " .*basic_linear");
        if (allreduce != null) {
            assertThat(read.out()).containsPattern("allreduce +4 +1 KiB +" + allreduce + " .*ring");
        }
        assertThat(read.status()).isEqualTo(name.equals("sound") ? 0 : 1);
    }
}
