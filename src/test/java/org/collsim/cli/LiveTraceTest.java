package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.collsim.catalogue.Knob;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Traces every algorithm on the installed Open MPI, at rank counts that no recording has. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveTraceTest {
    private static final String PREFIX = System.getenv("COLLSIM_OMPI_PREFIX");

    @TempDir
    Path folder;

    @Test
    void theProbeSeesTheSameMessages() throws IOException, InterruptedException {
        String version =
                run("", PREFIX + "/bin/ompi_info", "--version").replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1");
        Release release = Release.of(version);
        Random random = new Random(1);
        StringBuilder cases =
                new StringBuilder("collective\tcomm_size\tcount\ttype_size\tcommutative\troot\tsettings\n");
        for (TunedAlgorithm algorithm : TunedAlgorithm.values()) {
            Collective collective = algorithm.collective();
            String forced = "coll_tuned_" + collective + "_algorithm";
            for (int ranks = 9; ranks <= 10 && algorithm.existsIn(release); ranks++) {
                String settings = forced + "=" + algorithm.id()
                        + (algorithm.takes(Knob.SEGMENT_SIZE, release) ? "," + forced + "_segmentsize=100" : "")
                        + (ranks == 10 && collective.allowsInPlace()
                                ? collective.isRooted() ? ",root:in-place" : ",all:in-place"
                                : "");
                cases.append("%s\t%d\t%d\t16\t%d\t%d\t%s\n"
                        .formatted(
                                collective,
                                ranks,
                                1 + random.nextInt(150),
                                random.nextInt(2),
                                random.nextInt(ranks),
                                settings));
            }
        }
        String probed = run(
                cases.toString(),
                "python3",
                "src/test/probe/probe",
                "trace",
                "--batch",
                "--prefix",
                PREFIX,
                "--timeout",
                "20",
                "--mca",
                "coll_tuned_use_dynamic_rules",
                "1");
        TraceTable.assertReproduces(probed, version, "");
    }

    private String run(String input, String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Process process = new ProcessBuilder(command)
                .redirectInput(Files.writeString(folder.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroy();
        }
        return Files.readString(out);
    }
}
