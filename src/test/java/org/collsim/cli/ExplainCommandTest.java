package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
    private static final String BCAST = " --collective bcast --np 8 --bytes 8";

    @TempDir
    Path scratch;

    /** SITE is the example file, ON switches dynamic rules on, and FAIL/ is the folder of failing files. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            5.0 ON --mca coll_tuned_bcast_algorithm 8 --collective bcast --np 128 --count 1 | 0 | falls back to basic_linear, because the count is below
            5.0 SITE --mca coll_tuned_bcast_algorithm 1 --collective bcast --np 8 --bytes 8 | 0 | overridden the rule, because from 5.0
            4.1 SITE --mca coll_tuned_bcast_algorithm 1 --collective bcast --np 8 --bytes 8 | 0 | overridden coll_tuned_bcast_algorithm = 1 (--mca)
            4.1 SITE --mca coll_tuned_use_dynamic_rules no --collective bcast --np 8 --bytes 8 | 0 | ignored    the rule file, because
            4.1 SITE --collective alltoall --np 8 --bytes 1k      | 0 | lookup     8 KiB: send type size x send count x ranks
            4.1 SITE --collective alltoall --np 8 --bytes 1k      | 0 | site.rules:20, for 3 to 63 ranks
            4.1 SITE --collective alltoall --np 8 --bytes 1k      | 0 | algorithm 0 passes the decision on
            4.1 SITE --collective alltoall --np 8 --bytes 1k --in-place | 0 | the one in-place routine
            4.1 SITE --collective gather --np 8 --bytes 1k        | 0 | it has none for gather
            4.1 SITE --collective bcast --np 8 --count 0          | 0 | component  none: there is nothing to move
            5.0 --collective bcast --np 64 --ppn 32 --bytes 8     | 0 | bcast within a node of 32 ranks, 8 B: tuned binomial
            5.0 --collective bcast --np 35 --bytes 8              | 0 | across nodes the answer differs
            1.3.3 ON --collective barrier --np 4                  | 0 | outcome    ok
            1.4.3 ON --collective barrier --np 4                  | 0 | outcome    ok
            1.3.3 SITE --collective bcast --np 4 --bytes 8        | 0 | MPI_COMM_WORLD only
            4.1 ON --mca coll_tuned_dynamic_rules_filename gone --collective barrier --np 4 | 0 | it cannot be opened: no such file
            4.1 FAIL/nested-collective-rule.rules --collective allgatherv --np 4 --count 1 | 1 | wrong: in the bcast that it calls
            3.1 FAIL/nested-collective-rule.rules --collective bcast --np 4 --count 1      | 1 | algorithm 12, by the rule at
            4.1 FAIL/non-commutative-unsafe.rules --collective allreduce --np 4 --bytes 8k --non-commutative | 1 | outcome    wrong: it combines
            4.1 FAIL/rank-disagreement.rules --collective gather --np 4 --bytes 8k --in-place | 1 | the other ranks: linear_sync
            4.1 FAIL/rank-disagreement.rules --collective gather --np 99999 --bytes 8k --in-place | 1 | too large to execute here
            4.1 FAIL/rank-disagreement.rules --collective gather --np 4 --bytes 8 --in-place  | 0 | outcome    ok
            6.0 FAIL/json-reader-crash.json --collective barrier --np 4 | 1 | crash: the job stops in MPI_Init
            5.0 --collective allgatherv --np 8 --count 512 --type-size 1 --rank 0:send-count=1,send-type=contiguous(512,byte) | 1 | the call was executed
            """)
    void theChainSaysWhatHappens(String options, int status, String words) {
        Cli run = Cli.run("explain --ompi "
                + options.replace("SITE", "--rules rules/examples/site.rules")
                        .replace("ON", "--mca coll_tuned_use_dynamic_rules 1")
                        .replace("FAIL/", "--rules rules/failing/"));

        assertThat(run.out()).as(run.err()).contains(words);
        assertThat(run.status()).isEqualTo(status);
    }

    @Test
    void jsonHasHansTree() {
        String json = Cli.run("explain --ompi 5.0 --layout aabb --collective allreduce --bytes 8 --format json")
                .out()
                .replaceAll("\\s", "");
        assertThat(json)
                .contains("\"component\":\"han\",\"algorithm\":\"intra\"", "\"setup\":[")
                .containsSubsequence(
                        "\"level\":\"low\",\"component\":\"tuned\"",
                        "\"collective\":\"ireduce\"",
                        "\"level\":\"up\",\"component\":\"libnbc\"");
    }

    @Test
    void decideTakesALayoutForEachRowAndPassesOtherColumnsThrough() {
        Cli run = Cli.run(
                "Site,collective,comm_size,count,type_size,commutative,layout,status\nx,bcast,4,1,4,1,aabb,old\ny,bcast,3,1,4,1,\"2,1\"\nz,gatherv,4,1,4,1,\n",
                Map.of(),
                "decide",
                "--ompi",
                "5.0");
        assertThat(run.out().lines().map(line -> line.replaceFirst("^([^\t]*\t){9}", "")))
                .containsExactly(
                        "status\tcomponent\than_algorithm\tSite\tlayout",
                        "bypassed\than\tintra\tx\taabb",
                        "ok\ttuned\t-\ty\t2,1",
                        "bypassed\tbasic\t-\tz\t");
    }

    @Test
    void jsonTellsSelectedFromExecutedAndNeverPresentsTunedsAnswerUnderHan() {
        String forced =
                "explain --format json --ompi 5.0 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_bcast_algorithm 8"
                        + " --collective bcast --np 128 --count 1";

        assertThat(Cli.run(forced).out())
                .contains(
                        "\"selected\": \"scatter_allgather\"",
                        "\"executed\": \"basic_linear\"",
                        "\"outcomes\": [ \"ok\" ]",
                        "\"source\": \"forced\"");
        assertThat(Cli.run(forced + " --ppn 32").out())
                .contains(
                        "\"component\": \"han\"",
                        "\"selected\": null",
                        "\"executed\": null",
                        "\"outcomes\": [ \"ok\" ]");
        assertThat(Cli.run(
                                "explain --format json --ompi 1.3.4 --mca coll_tuned_use_dynamic_rules 1 --collective barrier --np 4")
                        .out())
                .contains("\"outcomes\": [ \"ok\", \"hang\", \"crash\", \"MPI_ERR_ARG\" ]", "1.4.3");
        assertThat(Cli.run("explain --format json --ompi 4.1 --rules rules/examples/site.rules" + BCAST)
                        .out())
                .contains("\"loads\": true", "\"lookup_bytes\": 8", "\"block_line\": 30", "\"rule_line\": 32");
    }

    @Test
    void aFileThatPromisesFourBillionRulesIsAnswered() throws IOException {
        Path file = Files.writeString(scratch.resolve("huge"), "1\n7 1\n2 4294967296\n0 6 0 0\n");

        assertThat(Cli.run("explain --ompi 5.0 --rules " + file + BCAST).out())
                .contains("huge:3: this count says 4294967296 rules, but 1 follows", "ok or crash");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --ompi 2.1.6 --collective barrier --np 2                  | knows 1.3.x, 1.4.x, 3.1.x, 4.0.x, 4.1.x, 5.0.x and 6.0 (preview)
            --ompi 4.1,5.0 --collective barrier --np 2                | takes one release
            --np 2                                                    | name the call
            --collective gathers --np 2 --count 1                     | there is no collective 'gathers'
            --collective bcast --bytes 8                              | --np N
            --collective bcast --np 0 --bytes 8                       | at least 1 rank
            --collective bcast --np 2147483648 --bytes 8              | --np
            --collective bcast --np 2                                 | needs a size
            --collective bcast --np 2 --bytes 8 --count 1             | only one of
            --collective bcast --np 2 --bytes 1.5                     | not a whole number of bytes
            --collective bcast --np 2 --bytes 7 --type-size 4         | of elements of 4 bytes
            --collective bcast --np 2 --count -1                      | cannot be negative
            --collective bcast --np 2 --count 1 --root 2              | the root must be from 0 to 1
            --collective bcast --np 2 --count 1 --in-place            | does not take MPI_IN_PLACE
            --collective bcast --np 2 --count 1 --rank one:count=1    | begin with a rank
            --collective bcast --np 2 --count 1 --rank 1:size=1       | has no key 'size'
            --collective bcast --np 2 --count 1 --rank 1:send-count=1 | has one count and type
            --collective barrier --np 2 --ppn 0                       | --ppn is at least 1
            --collective barrier --np 2 --rules missing.rules         | missing.rules: no such file
            --collective barrier --np 2 --mca a 1 --mca a 2           | given twice
            --collective barrier --np 2 --format xml                  | text or json
            --collective barrier --np 2 --colective x                 | --collective
            """)
    void badArgumentsGetAMessageAndStatus2(String options, String words) {
        Cli run = Cli.run("explain " + options);

        assertThat(run.err()).contains(words).doesNotContain("Exception");
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void theReleaseComesFromTheDumpElseThePathElseIsTheNewest() throws IOException {
        Path program = Files.writeString(scratch.resolve("ompi_info"), "#!/bin/sh\necho 'Open MPI v4.0.3'\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        Path named = Files.writeString(scratch.resolve("named"), "  Open MPI: 3.1.2\n");
        Path orte = Files.writeString(scratch.resolve("orte"), "[n:1] orte_debug=false (default)\n");
        Map<String, String> path = Map.of("PATH", scratch.toString());

        assertThat(Cli.run("", path, Cli.split("explain --params " + named + BCAST))
                        .out())
                .contains("Open MPI 3.1.2");
        assertThat(Cli.run("", Map.of(), Cli.split("explain --params " + orte + BCAST))
                        .out())
                .contains("Open MPI 4.1.8");
        assertThat(Cli.run("", path, Cli.split("explain" + BCAST)).out()).contains("Open MPI 4.0.3");
        assertThat(Cli.run("explain" + BCAST).out()).contains("Open MPI 5.0.11");
    }

    @Test
    void theEnvironmentCountsOnlyWhenAskedFor() {
        Map<String, String> shell = Map.of("OMPI_MCA_coll", "^tuned");

        assertThat(Cli.run("", shell, Cli.split("explain --env" + BCAST)).out()).contains("basic, not tuned");
        assertThat(Cli.run("", shell, Cli.split("explain" + BCAST)).out()).contains("component  tuned");
    }

    @Test
    void aDumpsDefaultDoesNotSwitchRulesOffAndItsMissingFileIsNotTakenAsDropped() throws IOException {
        Path dump = Files.writeString(scratch.resolve("dump"), """
                [n:1] coll_tuned_use_dynamic_rules=false (default)
                [n:1] coll_tuned_dynamic_rules_filename=/cluster/site.rules (environment)
                """);

        assertThat(Cli.run("explain --params " + dump + BCAST).err()).contains("give a copy with --rules");
        assertThat(Cli.run("explain --rules rules/examples/site.rules --params " + dump + BCAST)
                        .out())
                .contains("by the rule at");
    }

    @Test
    void decideNamesTheRowThatItCannotRead() {
        String header = "A title\r\nCOLLECTIVE\tcomm_size\tcount\ttype_size\tcommutative\r\n\r\n";

        assertThat(Cli.runWithInput(header + "bcast\t4\t-1\t4\t1\r\n", "decide").out())
                .endsWith("MPI_ERR_COUNT\n");
        assertThat(Cli.runWithInput(header + "bcast\t4\tmany\t4\t1\n", "decide").err())
                .contains("standard input:4: count is 'many'");
        assertThat(Cli.runWithInput(header + "bcast\t4\t1\t4\t2\n", "decide").err())
                .contains("standard input:4: commutative is 0 or 1");
        assertThat(Cli.runWithInput("bcast 4 1 4 1\n", "decide").err()).contains("expected a header");
    }
}
