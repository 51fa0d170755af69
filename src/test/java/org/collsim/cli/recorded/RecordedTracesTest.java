package org.collsim.cli.recorded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.collsim.cli.TraceTable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every operation, peer, size and outcome that real installs were recorded to give. */
class RecordedTracesTest {
    private static final Path FOLDER = Path.of("src/test/resources/recorded/traces");

    static List<String> recordings() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".tsv.gz"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void everyRowMatches(String name) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(FOLDER.resolve(name)))) {
            TraceTable.assertReproduces(
                    new String(in.readAllBytes(), UTF_8),
                    name.replaceFirst("(-\\w+)?\\.tsv\\.gz", ""),
                    name.contains("disagreement") ? " --rules " + FOLDER.resolve("disagreement.rules") : "");
        }
    }
}
