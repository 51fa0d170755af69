package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Commands with all that they print. A case is a {@code ===} line that says what it shows, any number of
 * {@code NAME: text} lines that make files (with ~ for a line end), a {@code $} line, and its output and status.
 * {@code check} gets {@code --all}, unless the title says "By default".
 * {@code -Dcollsim.rewrite=true} records the output anew; read the difference before you keep it.
 */
class TranscriptsTest {
    static List<Path> transcripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/transcripts"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("transcripts")
    void commandsPrintWhatWasRecorded(Path transcript, @TempDir Path scratch) throws IOException {
        StringBuilder all = new StringBuilder();
        for (String recorded : Files.readString(transcript).split("(?m)^(?==== )", -1)) {
            String replayed = replay(recorded, scratch);
            all.append(replayed);
            if (!Boolean.getBoolean("collsim.rewrite")) {
                // Where a line breaks depends on the length of the scratch folder's name.
                assertThat(replayed.replace(" \\\n", " "))
                        .isEqualToNormalizingWhitespace(recorded.replace(" \\\n", " "));
            }
        }
        if (Boolean.getBoolean("collsim.rewrite")) {
            Files.writeString(transcript, all);
        }
    }

    private static String replay(String recorded, Path scratch) throws IOException {
        List<String> lines = recorded.lines().toList();
        List<String> names = new ArrayList<>();
        while (!lines.get(1 + names.size()).startsWith("$ ")) {
            String[] file = lines.get(1 + names.size()).split(": ", 2);
            Files.writeString(scratch.resolve(file[0]), file[1].replace('~', '\n') + "\n");
            names.add(file[0]);
        }
        String command = lines.get(1 + names.size()).substring(2);
        boolean unfolded = command.startsWith("check ") && !lines.get(0).contains("By default");
        String[] args = Cli.split(command + (unfolded ? " --all" : ""));
        for (int i = 0; i < args.length; i++) {
            args[i] = names.contains(args[i]) ? scratch.resolve(args[i]).toString() : args[i];
        }
        Cli run = Cli.run("", Map.of(), args);
        // The release's own faults would be the same in most cases.
        String out =
                lines.get(0).contains("known fault") ? run.out() : run.out().replaceAll("(?s)Known bugs.*?\n\n", "");
        assertThat(run.out().lines())
                .as(command)
                .allMatch(line -> command.startsWith("tune ")
                        || line.replace(scratch + "/", "").length() <= 120);
        return String.join("\n", lines.subList(0, 2 + names.size())) + "\n"
                + (out + run.err()).replace(scratch + "/", "").replaceAll("Checksum \\w{8}", "Checksum ...") + "[exit "
                + run.status() + "]\n\n";
    }
}
