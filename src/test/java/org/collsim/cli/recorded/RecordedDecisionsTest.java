package org.collsim.cli.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.cli.Cli;
import org.collsim.io.files.InputFiles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays what the probe recorded from real installs, through {@code decide}. */
class RecordedDecisionsTest {
    static List<Path> recordings() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/recorded/decisions"))) {
            return files.filter(file -> file.toString().endsWith(".tsv.gz"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void everyRowMatches(Path recording) {
        List<String> args = new ArrayList<>(
                List.of("decide", "--ompi", recording.getParent().getFileName().toString()));
        Map.of("--rules", ".rules", "--params", ".mca").forEach((option, ending) -> {
            Path file = Path.of(recording.toString().replace(".tsv.gz", ending));
            if (Files.exists(file)) {
                args.addAll(List.of(option, file.toString()));
            }
        });
        String expected = InputFiles.text(recording);

        Cli run = Cli.run(expected, Map.of(), args.toArray(String[]::new));

        assertThat(run.status()).as(run.err()).isZero();
        List<String> wanted = expected.lines().toList();
        List<String> got = run.out().lines().toList();
        assertThat(got.size()).isEqualTo(wanted.size()).isGreaterThan(1);
        for (int row = 0; row < wanted.size(); row++) {
            if (!got.get(row).equals(wanted.get(row))) {
                assertThat(got.get(row)).as("row %d of %s", row + 1, recording).isEqualTo(wanted.get(row));
            }
        }
    }
}
