package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.cli.command.Subcommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command loses an input or an output. In a command line here, @ is the scratch folder. */
class OverwritingTest {
    private static final String RULES = "1\n7 1\n2 2\n0 6 0 0\n4k 5 0 0\n";
    private static final String CALL = " --collective bcast --np 4 --bytes 8";

    @TempDir
    Path scratch;

    @BeforeEach
    void makeFiles() throws IOException {
        Path rules = Files.writeString(scratch.resolve("rules"), RULES);
        Files.createSymbolicLink(scratch.resolve("soft"), rules);
        Files.createLink(scratch.resolve("hard"), rules);
        Files.createSymbolicLink(scratch.resolve("dangling"), Path.of("new"));
        Files.writeString(scratch.resolve("params"), "coll_tuned_dynamic_rules_filename = " + rules + "\n");
        Files.writeString(scratch.resolve("tune"), "--mca coll_tuned_use_dynamic_rules 1\n");
        Files.writeString(scratch.resolve("calls"), "collective\tcomm_size\tcount\ttype_size\tcommutative\n");
        Files.copy(Path.of("src/main/resources/org/collsim/sim/machine/ethernet.json"), scratch.resolve("machine"));
        Path logs = Files.createDirectory(scratch.resolve("logs"));
        Files.copy(Path.of("src/test/resources/fuzz/timings-csv"), logs.resolve("a.csv"));
        Files.copy(logs.resolve("a.csv"), logs.resolve("b.csv"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "check @rules -o @rules",
                "check @rules -o @soft",
                "check @soft -o @hard",
                "check @rules -o @logs/../rules",
                "check --params @params -o @rules",
                "check @rules --fix --params @params -o @params",
                "check @calls --fix --params @params -o @rules",
                "convert @rules --to 5.0 --summary @rules",
                "map @rules -o @rules",
                "diff @calls @rules -o @rules",
                "explain --tune @tune -o @tune" + CALL,
                "trace --rules @rules -o @rules" + CALL,
                "simulate --machine @machine -o @machine" + CALL,
                "simulate --rules @rules --timeline @rules" + CALL,
                "simulate --rules @rules -o @new --export-goal @hard" + CALL,
                "plan --np 4 --mca coll_tuned_dynamic_rules_filename @rules -o @rules",
                "tune @logs/a.csv -o @logs/a.csv",
                "tune @logs -o @logs/b.csv",
                "tune @logs --params @params -o @rules",
                "calibrate @logs -o @logs/a.csv",
                "score @rules @logs -o @rules",
                "report --rules @rules -o @rules"
            })
    void anInputIsNeverReplaced(String command) throws IOException {
        assertRefused(command, "would overwrite");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "convert @rules --to 5.0 -o @new --summary @new",
                "convert @rules --to 5.0 -o @new --summary @dangling",
                "convert @rules --to 5.0 -o @rules --summary @hard",
                "simulate --timeline @new --export-goal @logs/../new" + CALL
            })
    void twoOutputsAreNeverOneFile(String command) throws IOException {
        assertRefused(command, "are one file");
    }

    @ParameterizedTest
    @CsvSource({
        "check @rules --fix -o @rules, rules, 4096 5 0 0",
        "check --params @params --tune @tune --fix -o @soft, rules, 4096 5 0 0",
        "convert @rules --to 4.1 -o @rules, rules, converted from",
        "check @rules --ignore size-suffix-or-octal -o @calls, calls, loads",
        "check @rules --ignore size-suffix-or-octal -o @dangling, new, loads",
        "convert @rules --to 4.1 -o @logs/a.csv --summary /dev/null, logs/a.csv, converted from"
    })
    void aRuleFileMayBeRewrittenAndAnyOtherFileReplaced(String command, String file, String content) {
        Cli run = Cli.run("", Map.of(), arguments(command));

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(scratch.resolve(file)).content().contains(content);
        assertThat(scratch.resolve("dangling")).isSymbolicLink();
    }

    @Test
    void standardOutputIsAddedToAndHoldsOnlyTheResult() throws Exception {
        Path log = Files.writeString(scratch.resolve("log"), "earlier\n");

        assertThat(launch("check @rules --fix -o /dev/stdout", "calls", "log")).isZero();

        assertThat(log).hasContent("earlier\n" + RULES.replace("4k", "4096"));
    }

    @ParameterizedTest
    @CsvSource({
        "decide -o @calls, tune",
        "convert @rules --to 5.0 --summary @tune, tune",
        "convert @rules --to 5.0 -o /dev/stdout, rules"
    })
    void aRedirectedFileCountsToo(String command, String output) throws Exception {
        Map<Path, String> before = contents();

        assertThat(launch(command, "calls", output)).isEqualTo(Subcommand.UNUSABLE);

        assertThat(contents()).isEqualTo(before);
    }

    private void assertRefused(String command, String message) throws IOException {
        Map<Path, String> before = contents();

        Cli run = Cli.run("", Map.of(), arguments(command));

        assertThat(run.err()).contains(message);
        assertThat(run.status()).isEqualTo(Subcommand.UNUSABLE);
        assertThat(run.out()).isEmpty();
        assertThat(contents()).isEqualTo(before);
    }

    /** Runs {@code collsim COMMAND < input >> output} as a process. */
    private int launch(String command, String input, String output) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        words.addAll(List.of(arguments(command)));
        return new ProcessBuilder(words)
                .redirectInput(scratch.resolve(input).toFile())
                .redirectOutput(Redirect.appendTo(scratch.resolve(output).toFile()))
                .redirectError(Redirect.DISCARD)
                .start()
                .waitFor();
    }

    private String[] arguments(String command) {
        return Stream.of((command + " --ompi 4.1").split(" "))
                .map(word -> word.replace("@", scratch + "/"))
                .toArray(String[]::new);
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(file, Files.readString(file));
            }
        }
        return contents;
    }
}
