package org.collsim.cli.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.collsim.cli.NodeTraces;
import org.collsim.io.files.InputFiles;
import org.collsim.release.Release;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls recorded from real jobs of several nodes. */
class RecordedHanTest {
    private static final Path FOLDER = Path.of("src/test/resources/recorded/han");
    private static final Path SIX = FOLDER.resolveSibling("six");
    private static final String ENTRIES = "han-file-entries.tsv.gz";

    static List<Path> recordings() throws IOException {
        try (Stream<Path> files = Stream.concat(Files.walk(FOLDER), Files.walk(SIX))) {
            return files.filter(file -> file.toString().endsWith(".tsv.gz") && !file.endsWith(ENTRIES))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void soundCallsMatchAndNoFailingOneIsOk(Path recording) {
        String version = recording.getParent().getFileName().toString();

        assertThat(NodeTraces.assertReproduces(
                        InputFiles.text(recording),
                        version,
                        recording.getParent().getParent()))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.6", "5.0.5", "5.0.11", "6.0"})
    void theReaderHoldsTheEntriesThatHanDid(String version) {
        Path folder = version.equals("6.0") ? SIX : FOLDER;
        for (String line : InputFiles.text(folder.resolve(version).resolve(ENTRIES))
                .lines()
                .skip(1)
                .toList()) {
            String[] fields = line.split("\t", -1);
            if (Files.exists(folder.resolve(fields[0]))) {
                HanFile file = HanFile.read(RuleText.read(folder.resolve(fields[0])), Release.of(version));
                StringJoiner entries = new StringJoiner(" ").setEmptyValue("-");
                file.sections()
                        .forEach(section -> section.levels()
                                .forEach(level -> level.blocks()
                                        .forEach(block -> block.entries()
                                                .forEach(entry -> entries.add(section.collective() + ":" + level.level()
                                                        + ":" + block.minRanks() + ":" + (int) entry.minBytes() + ":"
                                                        + entry.component())))));

                assertThat(entries).as(fields[0]).hasToString(fields[3]);
                assertThat(file.loads()).as(fields[0]).isEqualTo(fields[1].matches("loaded|empty"));
            }
        }
    }
}
