package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.collsim.release.Release;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@code explain} to calls in derived datatypes on the real library. {@code -Dcollsim.types.seed} draws others. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_NODES_PREFIX", matches = ".+")
class LiveTypesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("org.collsim.cli.LiveSafetyTest#prefixes")
    void noFailingCallIsCalledOk(String prefix) throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(prefix, folder);
        Release release = install.release();
        String calls = TypedJob.table(release, Long.getLong("collsim.types.seed", 1), 4, 100);
        new TypedOutcomes(release, install.trace(calls, "--nodes")).assertTrustworthy();
    }
}
