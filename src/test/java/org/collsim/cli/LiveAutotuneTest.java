package org.collsim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.collsim.datatype.RealInstall;
import org.collsim.io.text.Words;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Autotune, verify.sh and the modules on the real library, with two ranks on this machine. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveAutotuneTest {
    /** Allreduce as a reduce and a bcast, with the bcast in tiny segments. */
    private static final String SLOW_RULES = "2  2 1 2 1 0 2 0 0  7 1 2 1 0 3 0 64\n";

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of(
            "OMPI_CC",
            "cc",
            "OMPI_MCA_btl",
            "self,vader",
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            "OMPI_MCA_rmaps_base_oversubscribe",
            "1",
            "PATH",
            RealInstall.tool("") + ":" + System.getenv("PATH")));

    private Cli autotune(String minutes, String program) {
        environment.put("HOME", folder.toString());
        return Cli.run(
                "",
                environment,
                Cli.split("autotune --minutes " + minutes + " -o " + folder.resolve("tuning") + " -- mpirun -np 2 "
                        + program));
    }

    private String solver() throws Exception {
        new RealInstall(folder)
                .succeed("env OMPI_CC=cc " + RealInstall.tool("mpicc") + " -O2 -o " + folder.resolve("solver")
                        + " src/test/programs/solver.c");
        return folder.resolve("solver").toString();
    }

    /** What the commands print, and then their exit status. */
    private String shell(String commands) throws Exception {
        Path collsim = Files.writeString(
                folder.resolve("collsim"),
                "#!/bin/sh\nexec "
                        + Words.shellWords(List.of(
                                System.getProperty("java.home") + "/bin/java",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName()))
                        + " \"$@\"\n");
        collsim.toFile().setExecutable(true);
        ProcessBuilder builder =
                new ProcessBuilder("timeout", "-k", "5", "300", "bash", "-c", commands).redirectErrorStream(true);
        builder.environment().putAll(environment);
        builder.environment()
                .putAll(Map.of(
                        "COLLSIM",
                        collsim.toString(),
                        "WORK",
                        folder.toString(),
                        "NP",
                        "2",
                        "TUNING",
                        folder.resolve("tuning").toString()));
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes(), UTF_8) + "exit " + process.waitFor();
    }

    @Test
    void findsAndMeasuresTheGainOverABadSiteFile() throws Exception {
        environment.put("OMPI_MCA_coll_tuned_use_dynamic_rules", "1");
        environment.put(
                "OMPI_MCA_coll_tuned_dynamic_rules_filename",
                Files.writeString(folder.resolve("slow.rules"), SLOW_RULES).toString());
        Cli run = autotune("3", solver() + " 1000");
        assertThat(run.out())
                .as(run.err())
                .startsWith("Use the tuning: it saves")
                .contains("none changed with it");
        assertThat(run.err()).contains("at most 21 times");
        assertThat(shell("shellcheck -s bash $TUNING/verify.sh $TUNING/env.sh")).isEqualTo("exit 0");
    }

    @Test
    void aFailingOrHangingProgramIsAnErrorAndLosesNothing() {
        assertThat(autotune("1", "false").err())
                .contains("the program failed with exit status 1", "the same command resumes");
        assertThat(autotune("0.15", "sleep 100").err()).contains("the program did not end within");
        assertThat(folder.resolve("tuning/work/benchmark")).exists();
        assertThat(folder.resolve("tuning/env.sh")).doesNotExist();
    }

    @Test
    void aMissingCompilerIsNamed() {
        environment.put("MPICC", "no-such-mpicc");
        assertThat(autotune("1", "true").err()).contains("no-such-mpicc");
    }

    @Test
    void verifyPassesOnlyWhileTheFileIsInForceAndHarmless() throws Exception {
        Path rules = Files.writeString(folder.resolve("site.rules"), "1 7 1 2 2 0 6 0 0 4096 3 0 4096\n");
        assertThat(Cli.run(
                                "",
                                environment,
                                Cli.split("deploy " + rules + " --assume all -o " + folder.resolve("tuning")))
                        .status())
                .isZero();
        assertThat(shell("AS_INSTALLED=1 $TUNING/verify.sh"))
                .startsWith("Not verified")
                .endsWith("exit 1");
        assertThat(
                        shell(
                                "source /usr/share/lmod/lmod/init/bash && module use $TUNING && module load modulefile && AS_INSTALLED=1 $TUNING/verify.sh"))
                .startsWith("Verified on 2 ranks")
                .endsWith("exit 0");
        Path installed = folder.resolve("tuning/tuned.rules");
        for (String broken : List.of("1 7 1 2 3 0 6 0 0\n", "1 6 1 2 1 0 5 0 0\n")) {
            Files.writeString(installed, broken);
            assertThat(shell("$TUNING/verify.sh")).startsWith("Not verified").endsWith("exit 1");
        }
        Files.delete(installed);
        assertThat(shell("$TUNING/verify.sh")).contains("is missing").endsWith("exit 1");
    }
}
