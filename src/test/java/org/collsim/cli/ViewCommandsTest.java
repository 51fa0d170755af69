package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arguments, output and exit status of map, diff and convert. */
class ViewCommandsTest {
    private static final String HASTY = "docs/examples/hasty.rules";
    private static final String OLD = "docs/examples/old-cluster.rules";

    @TempDir
    Path folder;

    @Test
    void mapMarksFailuresAndExitsWith1() {
        Cli map = Cli.run("map --ompi 4.1 --collective allgather " + HASTY);
        assertThat(map.status()).isEqualTo(1);
        assertThat(map.out()).contains("6!!!", "first at 3 ranks, 86 B to under 21846 B [line 10]");
        assertThat(map.out()).doesNotContain("\033");
        assertThat(Cli.run("map --ompi 4.1 --ranks 2,16 " + HASTY).status()).isZero();
        assertThat(Cli.run("map --ompi 4.1 --ranks 2,16 --non-commutative " + HASTY)
                        .status())
                .isEqualTo(1);
    }

    @Test
    void mapNeverHidesAFailureInASharedColumn() throws IOException {
        Path rules = write("1 7 1 2 4  0 6 0 0  1000 5 0 0  1001 13 0 0  1002 3 0 0");
        assertThat(Cli.run("map --ompi 4.1 --collective bcast " + rules).out()).contains("=!3=");
    }

    @Test
    void mapAsJsonHasExactSizes() {
        String json = compact(Cli.run("map --ompi 4.1 --format json --collective allgather --np 4 --rules " + HASTY));
        assertThat(json)
                .contains("\"bytes\":{\"min\":64,\"max\":16383},\"description\":\"two_proc\"")
                .contains("\"line\":10", "\"outcomes\":[\"MPI_ERR_UNSUPPORTED_OPERATION\"]");
    }

    @Test
    void viewsSayWhenAFileHasNoEffect() throws IOException {
        Cli dropped = Cli.run("diff --ompi 4.1 " + write("2 7 1 2 1 0 6 0 0"));
        assertThat(dropped.status()).isZero();
        assertThat(dropped.out()).contains("drops", "They select the same algorithms.");
        assertThat(Cli.run("map --ompi 4.1 --mca coll_tuned_use_dynamic_rules 0 " + HASTY)
                        .out())
                .contains("is never read");
    }

    @Test
    void diffExitsWith1OnlyIfTheyDiffer() {
        assertThat(Cli.run("diff --ompi 4.1 " + HASTY + " " + HASTY).status()).isZero();
        assertThat(Cli.run("diff --ompi 4.1 " + HASTY + " " + OLD).status()).isEqualTo(1);
        assertThat(Cli.run("diff --ompi 4.1 --to 5.0 " + HASTY).status()).isZero();
        Cli han = Cli.run("diff --ompi 4.1 --to 5.0 --ppn 48 " + HASTY);
        assertThat(han.status()).isEqualTo(1);
        assertThat(han.out()).contains("coll/han");
    }

    @Test
    void diffSeesAForcedAlgorithmOvertakeTheFile() {
        Cli diff = Cli.run("diff --ompi 4.1 --to 5.0 --format json --mca coll_tuned_bcast_algorithm chain " + HASTY);
        assertThat(compact(diff))
                .contains("\"same\":false", "\"block_bytes\":{\"min\":262144,\"max\":null}", "\"source\":\"forced\"");
    }

    @Test
    void aConvertedFileDiffersInNothingThatItsRulesDecided() throws IOException {
        Path out = folder.resolve("new.rules");
        Path summary = folder.resolve("summary.json");
        Cli convert =
                Cli.run("convert " + OLD + " --ompi 4.0 --to 5.0 --only-rules -o " + out + " --summary " + summary);
        assertThat(convert.status()).isZero();
        assertThat(convert.out()).isEmpty();
        assertThat(convert.err()).contains("the same wherever the file's rules decided");
        assertThat(Files.readString(summary)).contains("\"keeps_rules\": true", "\"cause\": \"not-asked\"");
        String compared = "diff --ompi 4.0 --to 5.0 --collective allgatherv,bcast " + OLD;
        assertThat(Cli.run(compared).status()).isEqualTo(1);
        assertThat(Cli.run(compared + " " + out).status()).isZero();
    }

    @Test
    void convertNamesALostRuleAndExitsWith1() {
        Cli convert = Cli.run("convert " + HASTY + " --ompi 4.0 --to 3.1");
        assertThat(convert.status()).isEqualTo(1);
        assertThat(convert.err()).contains("3.1.6 has no rabenseifner", "[line 26]");
        assertThat(convert.out()).contains("# two_proc won on 2 ranks");
    }

    @Test
    void convertWritesNothingForADroppedFile() throws IOException {
        Path out = folder.resolve("new.rules");
        Cli convert = Cli.run("convert " + write("2 7 1 2 1 0 6 0 0") + " --ompi 4.1 --to 5.0 -o " + out);
        assertThat(convert.status()).isEqualTo(2);
        assertThat(convert.err()).contains("drops this file", "collsim check --ompi");
        assertThat(out).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "diff | say what to compare",
                "diff missing.rules | no such file",
                "map --ranks 1 | 2 ranks or more",
                "map --type-size 0 | type size",
                "map a --rules b | one rule file",
                "convert --to 5.0 | name the rule file",
                "convert " + OLD + " --to 5.0 --format json | cannot read JSON",
                "convert " + OLD + " --to 5.0 --mca coll ^han | collsim diff",
            })
    void refusesUnusableArguments(String command, String message) {
        Cli run = Cli.run(command + " --ompi 4.1");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    private Path write(String rules) throws IOException {
        return Files.writeString(folder.resolve("test.rules"), rules);
    }

    private static String compact(Cli run) {
        return run.out().replaceAll("\\s", "");
    }
}
