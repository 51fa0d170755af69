package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.collsim.check.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final String TWO_PROC = "check --ompi 4.1 rules/failing/two-proc-wrong-size.rules";
    private static final String RING = "check --ompi 4.1 rules/failing/non-commutative-unsafe.rules";

    @TempDir
    Path scratch;

    @Test
    void theExamplesAreClean() {
        assertThat(Cli.run("check --strict --assume valid-types --ompi 3.1,4.1,5.0 rules/examples/site.rules")
                        .out()
                        .lines()
                        .filter(line -> line.contains("5.0.11")))
                .anyMatch(line -> line.matches(".*: (no findings|1 note)"));
        assertThat(Cli.run("check --ompi 6.0 --assume valid-types rules/examples/site.json")
                        .out())
                .containsPattern(": (no findings|1 note)\nNext");
    }

    @Test
    void errorsFailAndWarningsOnlyIfStrict() {
        assertThat(Cli.run(TWO_PROC).status()).isEqualTo(1);
        assertThat(Cli.run(TWO_PROC + " --max-ranks 2").status()).isZero();
        assertThat(Cli.run(TWO_PROC + " --ignore two-proc-wrong-size --assume valid-types")
                        .out())
                .contains("no findings; some are silenced\n", "apart from silenced findings");
        assertThat(Cli.run(RING).status()).isZero();
        assertThat(Cli.run(RING + " --strict").status()).isEqualTo(1);
        assertThat(Cli.run(RING + " --strict --assume commutative").status()).isEqualTo(1);
        assertThat(Cli.run(RING + " --strict --assume commutative,contiguous-types")
                        .status())
                .isZero();
    }

    @Test
    void rareCallsAreFoldedUnlessAskedForOrTheyFailTheCheck() {
        assertThat(Cli.run(RING).out())
                .contains("warning: a non-commutative", "true lower bound", "--all shows")
                .doesNotContain("help:");
        assertThat(Cli.run(RING + " --all").out()).contains("warning: a non-commutative", "Known bugs");
        assertThat(Cli.run(RING + " --strict").out()).contains("warning: a non-commutative");
    }

    @Test
    void sarifLocatesAFindingInAnOptionAndHasHelpForEachRule() {
        String sarif = Cli.run("check --ompi 4.1 --format sarif --mca coll_tuned_priorty 1")
                .out()
                .replaceAll("\\s+", " ");

        assertThat(sarif).contains("--mca: coll_tuned_priorty = 1: ", "\"uri\": \"command-line\"", "\"endColumn\": 2");
        assertThat(sarif.split("\"help\": \\{ \"text\"", -1)).hasSize(Code.values().length + 1);
    }

    @Test
    void aCommentSilencesItsLineOrTheWholeFile() throws IOException {
        String rules = "1\n2 1\n2 2\n0 4 0 0%s\n64 5 0 8\n";
        String comment = " # collsim: ignore=non-commutative-unsafe, integer-truncation, algorithm-fault";

        assertThat(check(rules.formatted(comment)).out())
                .contains("rules:5:1: warning: a non-commutative")
                .doesNotContain("also:");
        assertThat(check(rules.formatted("\n" + comment)).out()).contains("no findings");
        assertThat(check(rules.formatted(" # collsim: ignore=non-comutative-unsafe"))
                        .err())
                .contains("rules:4:", "did you mean non-commutative-unsafe?");
    }

    @Test
    void jsonHasTheWitnessAndArgumentsOnlyIfRanksDiffer() {
        assertThat(Cli.run(TWO_PROC + " --format json").out().replaceAll("\\s+", " "))
                .contains("\"code\": \"two-proc-wrong-size\", \"severity\": \"error\"", "\"line\": 8")
                .contains(
                        "\"witness\": { \"collective\": \"alltoall\", \"comm_size\": 3, \"count\": 1, \"type_size\": 1,"
                                + " \"commutative\": true, \"root\": 0, \"outcome\": \"MPI_ERR_UNSUPPORTED_OPERATION\"");
        assertThat(Cli.run("check --ompi 4.1 --format json rules/failing/rank-disagreement.rules")
                        .out())
                .contains("\"arguments\"", "\"in_place\": true");
    }

    @Test
    void sarifPointsAtTheLineOfAFileWhateverItsName() throws IOException {
        Path file = Files.copy(Path.of("rules/failing/two-proc-wrong-size.rules"), scratch.resolve("my site#1.rules"));

        assertThat(Cli.run("check --ompi 4.1 --format sarif '" + file + "'").out())
                .contains(
                        "\"version\": \"2.1.0\"",
                        "\"ruleId\": \"two-proc-wrong-size\"",
                        "\"level\": \"error\"",
                        "\"startLine\": 8",
                        "/my%20site%231.rules\"");
    }

    @Test
    void aFindingOfOnlySomeReleasesNamesThem() {
        assertThat(Cli.run("check --ompi 4.1.6,5.0.11 rules/failing/algorithm-out-of-range.rules")
                        .out())
                .contains("(4.1.6) [algorithm-out-of-range]", "6 is sparbit, from 5.0");
    }

    @Test
    void fixWritesOnlyWhereOutputSays() throws IOException {
        Path file = Files.copy(Path.of("rules/failing/two-proc-wrong-size.rules"), scratch.resolve("site.rules"));
        String before = Files.readString(file);
        Path fixed = scratch.resolve("fixed.rules");

        Cli shown = Cli.run("check --ompi 4.1 --fix " + file);
        Cli written = Cli.run("check --ompi 4.1 --fix " + file + " -o " + fixed);

        assertThat(shown.out()).contains("-2  # blocks\n+3  # blocks\n", "+3 # the same from 3 ranks");
        assertThat(shown.err()).contains("nothing was written");
        assertThat(shown.status()).isEqualTo(1);
        assertThat(written.status()).isZero();
        assertThat(Files.readString(file)).isEqualTo(before);
        assertThat(Files.readString(fixed)).startsWith(before.substring(0, before.indexOf("2  # blocks")));
        assertThat(scratch.toFile().list()).containsExactlyInAnyOrder("site.rules", "fixed.rules");
    }

    @Test
    void parametersAreCheckedAloneWithTheFileThatTheyName() throws IOException {
        Path params = Files.writeString(scratch.resolve("params"), """
                coll_tuned_dynamic_rules_filename = rules/failing/two-proc-wrong-size.rules
                coll_tuned_bcast_algorithm = 2
                """);

        assertThat(Cli.run("check --ompi 4.1 --mca coll_tuned_bcast_algorithm 3 --params " + params)
                        .out())
                .contains(
                        "params:1:1: error: dynamic rules are off",
                        "params:2:1: warning: coll_tuned_bcast_algorithm = 2 loses to 3 from --mca")
                .contains("once the file takes effect, alltoall")
                .doesNotContain("replay");
    }

    @Test
    void aForcedAlgorithmThatADumpShowsAsADefaultIsPointedAt() throws IOException {
        Path dump = Files.writeString(scratch.resolve("dump"), "[n:1] coll_tuned_reduce_algorithm=binary (default)\n");

        assertThat(Cli.run("check --ompi 4.1 --params " + dump).out())
                .contains("dump:1:1: warning: dynamic rules are off");
    }

    @Test
    void usersTextCannotReachTheTerminalAsControlCodes() throws IOException {
        assertThat(check("1\n7 1\n2 1\n8 6 0 0 # \u001b[2J\n").out())
                .contains("# ?[2J")
                .doesNotContain("\u001b");
    }

    @Test
    void explainDescribesACode() {
        assertThat(Cli.run("check --explain TOKEN_SHIFT").out())
                .startsWith("token-shift: A number is missing or extra");
        assertThat(Cli.run("check --explain nothing").status()).isEqualTo(2);
        assertThat(Cli.run("check").err()).contains("name a rule file");
    }

    private Cli check(String text) throws IOException {
        return Cli.run("check --all --ompi 4.1 " + Files.writeString(scratch.resolve("rules"), text));
    }

    @Test
    void fixDoesNotReplaceAFileWithOneThatBreaksCommonCalls(@TempDir Path folder) throws IOException {
        // Open MPI drops this for its count. Its scatter threshold splits the ranks of mpi4py's usual call.
        String dropped = "2\n15\n1\n1\n3\n0 2 0 0\n8192 1 0 0\n7\n1\n1\n1\n0 6 0 0\n";
        Path file = Files.writeString(folder.resolve("site.rules"), dropped);
        Cli fix = Cli.run("check --ompi 4.1 --fix " + file + " -o " + file);
        assertThat(fix.err()).contains("the fix puts rules in force with which scatter", "is not replaced");
        assertThat(file).hasContent(dropped);
    }
}
