package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.collsim.release.Release;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds {@code explain} to how calls in derived datatypes ended on real installs. */
class RecordedTypesTest {
    @ParameterizedTest
    @ValueSource(strings = {"4.1.4", "4.1.6", "5.0.11"})
    void noFailingCallIsCalledOk(String version) throws IOException {
        try (InputStream in = new GZIPInputStream(
                Files.newInputStream(Path.of("src/test/resources/recorded/types", version + ".tsv.gz")))) {
            TypedOutcomes tally =
                    new TypedOutcomes(Release.of(version), new String(in.readAllBytes(), StandardCharsets.UTF_8));
            tally.assertTrustworthy();
            assertThat(tally.faultsMet).contains("allreduce-ring-lower-bound", "gather-binomial-overlap");
        }
    }
}
