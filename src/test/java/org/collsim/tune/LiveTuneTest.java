package org.collsim.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import org.collsim.cli.Cli;
import org.collsim.datatype.RealInstall;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveTuneTest {
    @TempDir
    Path folder;

    @Test
    void openMpiLoadsATunedFileAndSelectsAsStated() throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        String version = install.run("", RealInstall.tool("ompi_info"), "--version")
                .out()
                .replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1");
        Configuration untuned = Configuration.of(version);
        TuneOptions all = TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class));
        Path rules = Files.writeString(
                folder.resolve("rules"),
                Tuner.tune(untuned, MadeUp.rotating(untuned, 1), all).text());
        StringBuilder calls = new StringBuilder("collective\tcomm_size\tcount\ttype_size\tcommutative\n");
        for (Collective collective : Collective.values()) {
            for (int ranks : new int[] {2, 3, 4, 7, 12, 23, 24}) {
                for (int count : new int[] {1, 63, 64, 100_000}) {
                    calls.append(collective + "\t" + ranks + "\t" + count + "\t4\t1\n");
                }
            }
        }
        RealInstall.Run probed = install.decide(calls.toString(), rules);
        assertThat(probed.out())
                .as(probed.err())
                .isEqualTo(Cli.runWithInput(calls.toString(), "decide --ompi " + version + " --rules " + rules)
                        .out())
                .isNotEqualTo(Cli.runWithInput(calls.toString(), "decide --ompi " + version)
                        .out());
    }
}
