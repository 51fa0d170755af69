package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCommandTest {
    private static final String PLAN =
            "plan --ompi 4.1.6 --ranks 4 --collective barrier --assume all --metric mean --variants none";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"logs-by-name --given ranks=16", "slurm-101.out"})
    void peoplesOwnLogsGiveARule(String logs) {
        Cli tuned = run("tune --ompi 4.1.6 src/test/resources/logs/" + logs);
        assertThat(tuned.out()).containsPattern("0 6 0 0 +# binomial");
        assertThat(tuned.err()).contains("bcast on 16 ranks by binomial, from its ");
    }

    @Test
    void asksForNoLaunchesAfterTheLastRound() throws IOException {
        Path results = Files.writeString(
                folder.resolve("t.csv"),
                "collective,algorithm,ranks,bytes,avg_us\n" + "barrier,0,4,0,1\nbarrier,3,4,0,1\n".repeat(4));
        assertThat(run(PLAN + " --format json").out()).contains("\"round\": 1", "\"algorithm\": 3");
        assertThat(run(PLAN + " --format json --after " + results).out()).contains("\"launches\": []");
    }

    @Test
    void theNextRoundGetsTheSameOptionsWithoutTheSitesFiles() throws IOException {
        Path site = Files.writeString(folder.resolve("site.conf"), """
                coll = ^hcoll
                coll_tuned_use_dynamic_rules = 1
                coll_tuned_dynamic_rules_filename = /absent/site.rules
                """);
        Cli planned = run(PLAN + " --params " + site);
        assertThat(planned.out())
                .contains(
                        "--mca coll '^hcoll' ",
                        "--ranks 4 --collective barrier --variants none --assume all --metric mean")
                .doesNotContain("site.conf");
        assertThat(planned.out().lines().filter(line -> line.contains(" run barrier/")))
                .isNotEmpty()
                .noneMatch(line -> line.contains("/absent"));
        assertThat(planned.err()).contains("node-hours", "do not get coll_tuned_use_dynamic_rules");
    }

    private static Cli run(String command) {
        Cli done = Cli.run("", Map.of(), Cli.split(command));
        assertThat(done.status()).as(done.err()).isZero();
        return done;
    }
}
