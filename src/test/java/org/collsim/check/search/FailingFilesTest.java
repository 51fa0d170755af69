package org.collsim.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.check.Code;
import org.collsim.cli.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind of finding has a file that shows it, and a near miss that passes. */
class FailingFilesTest {
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"PARAMETER_OVERRIDDEN", "LAUNCH_REFUSED", "CANNOT_TELL"
            }) // these take scripts or files of parameters
    void theFileShowsItAndItsNearMissDoesNot(Code code, @TempDir Path scratch) throws IOException {
        Path file = example(code).orElseThrow();
        String[] nearMiss = Files.readAllLines(Path.of("src/test/resources/near-misses.txt")).stream()
                .filter(line -> line.startsWith(code + "\t"))
                .findFirst()
                .orElseThrow()
                .replace("\\n", "\n")
                .split("\t", -1);
        Path fixed = Files.writeString(
                scratch.resolve(file.getFileName()), Files.readString(file).replace(nearMiss[1], nearMiss[2]));

        Cli failing = check(file).unwrapped();
        Cli passing = check(fixed).unwrapped();

        assertThat(failing.out()).contains("[" + code + "]");
        // Many a valid rule has a note for calls of gigabytes.
        assertThat(passing.out().replaceAll("note: .* GiB .*", ""))
                .doesNotContain("[")
                .containsPattern("no findings|: 1 note\n");
        assertThat(passing.status()).isZero();
        for (String replay : replays(failing.out())) {
            assertThat(Cli.run(replay).status()).as(replay).isEqualTo(1);
        }
    }

    /** {@code -Dcollsim.rewrite=true} brings the page up to date. */
    @Test
    void theFindingsPageIsTheListOfCodes() throws IOException {
        Path page = Path.of("docs/findings.md");
        String text = Files.readString(page);
        StringBuilder expected = new StringBuilder(text.substring(0, text.indexOf("|---|---|")) + "|---|---|\n");
        for (Code code : Code.values()) {
            String name =
                    example(code).map(file -> "[" + code + "](../" + file + ")").orElse(code.toString());
            expected.append("| " + name + " | " + code.summary() + " |\n");
        }
        if (Boolean.getBoolean("collsim.rewrite")) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page)).isEqualTo(expected.toString());
    }

    private static Optional<Path> example(Code code) {
        return Stream.of(".rules", ".json", ".han")
                .map(suffix -> Path.of("rules/failing", code + suffix))
                .filter(Files::exists)
                .findFirst();
    }

    private static Cli check(Path file) throws IOException {
        Matcher options = Pattern.compile("Check with: ([^\"\n]*)").matcher(Files.readString(file));
        assertThat(options.find()).isTrue();
        return Cli.run("check " + (file.toString().endsWith(".han") ? "--han-rules '" : "'") + file + "' --all "
                + options.group(1));
    }

    private static List<String> replays(String output) {
        return Pattern.compile("replay: collsim (.*)")
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
