package org.collsim.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fuzzer that starts from inputs which are refused would never get past the first check. */
class SeedsTest {
    @ParameterizedTest
    @EnumSource
    void everySeedIsAccepted(Parser parser, @TempDir Path scratch) throws IOException {
        assertThat(parser.seeds()).isNotEmpty();
        for (Path seed : parser.seeds()) {
            assertThatCode(() -> parser.parse(Files.readAllBytes(seed), scratch))
                    .as("%s", seed)
                    .doesNotThrowAnyException();
        }
    }
}
