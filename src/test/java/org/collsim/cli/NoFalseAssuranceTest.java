package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs on which "ok", "safe" or silence would be false. Each expected outcome was seen on a real install. */
class NoFalseAssuranceTest {
    private static final String DYNAMIC = " --mca coll_tuned_use_dynamic_rules 1 ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 9})
    void anySectionMakesTheLookupReadANullType(int collectiveId) throws IOException {
        String check = "check --strict --ompi 4.1.4,5.0.11 " + file("1 " + collectiveId + " 1 2 1 0 0 0 0");
        Cli run = Cli.run(check);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("[null-type-read]", "send-type-size=null");
        assertThat(Cli.run(check + " --assume valid-types").out()).doesNotContain("[null-type-read]");
    }

    @ParameterizedTest
    @CsvSource({
        "1 7 1 2 1 1024 6 0 0, '', drops",
        "1 7 1 2 1 0 6 0 0, --mca coll_tuned_use_dynamic_rules 0, is never read",
        "1 7 2 2 3 0 1 0 0 64 6 0 0 8 1 0 0 0 0, '', none of its rules takes effect"
    })
    void everyCommandSaysThatAFileHasNoEffect(String rules, String option, String cause) throws IOException {
        String laidOut = rules.replaceAll("(\\d+ \\d 0 0|\\d+) ?", "$1\n");
        String given = " --ompi 4.1.4 --rules " + file(laidOut) + " " + option;
        for (String command : new String[] {"trace", "simulate"}) {
            Cli run = Cli.run(command + given + " --collective bcast --np 2 --count 1 --format json")
                    .unwrapped();
            assertThat(run.err()).contains(cause).hasLineCount(1);
            assertThat(run.out()).contains("\"ignored\"", cause);
        }
        Cli decided = Cli.runWithInput(
                "collective\tcomm_size\tcount\ttype_size\tcommutative\nbcast\t2\t1\t4\t1\n", "decide" + given);
        assertThat(decided.unwrapped().err()).contains(cause).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "han-allgather-layouts | 5.0.11 --layout aabb --collective allgather --count 4 --type int --rank all:recv-count=1,recv-type=resized(0,4,vector(4,1,4,int))",
                "han-reduce-lower-bound | 5.0.11 --layout aabb --collective reduce --count 1 --type hindexed([1@67108864],int)",
                "allreduce-ring-lower-bound | 4.1.4 --np 3 --collective allreduce --count 9001 --type resized(-8,16,hindexed_block(1,[-8,0],int))",
                "allgatherv-empty-receive | 4.1.4 --np 3 --collective allgatherv --count 1 --type-size 0 --rank all:send-count=0",
                "unsigned-long-min-max | 4.1.4 --np 2 --collective allreduce --count 1 --type MPI_UNSIGNED_LONG"
            })
    void aDatatypesBugIsNamed(String bug, String call) {
        Cli explain = Cli.run("explain --ompi " + call);
        assertThat(explain.out()).contains("known bug  " + bug);
        assertThat(explain.status()).isEqualTo(1);
        assertThat(Cli.run("trace --ompi " + call).status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "5.0.11 | vector(2,1,4,double) | ok",
                "1.4.5 | vector(2,1,4,double) | unknown",
                "5.0.11 | resized(0,4,double) | unknown"
            })
    void aDerivedTypeIsOkOnlyWhereSuchTypesWereTested(String version, String type, String outcome) {
        assertThat(Cli.run("explain --collective bcast --np 4 --count 2 --ompi " + version + " --type " + type)
                        .out())
                .contains("outcome    " + outcome);
    }

    @Test
    void aCallOfNoBytesIsNotBlamedForAWrap() throws IOException {
        Cli run = Cli.run("check --all --ompi 4.1.4 --assume all " + file("1 2 2 2 1 0 0 0 0 4 2 0 5 0 0 8 3 0 0"));
        assertThat(run.out()).doesNotContain("allreduce of 0 B").contains("--np 536870912");
    }

    @Test
    void aFaultOfTinyCallsHasAWitness() throws IOException {
        Cli run = Cli.run("check --all --ompi 4.1.4 " + file("1 11 1 2 2 0 3 3 0 10 0 0 1000"));
        assertThat(run.out()).contains("--collective reduce --np 2 --count 1 --type-size 1 --non-commutative");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "explain --ompi 5.0.11 --collective gather --np 8 --count 540000000 --type-size 1 | 1 | crash",
                "explain --ompi 5.0.11 --collective gather --np 8 --count 530000000 --type-size 1 | 0 | outcome    ok",
                "trace --ompi 4.1.2 --collective alltoallv --np 3 --counts 3,7,5 --in-place | 1 | hang",
                "trace --ompi 4.1.3 --collective alltoallv --np 3 --counts 3,7,5 --in-place | 0 | verdict: ok",
                "trace --ompi 4.0.3" + DYNAMIC + "--mca coll_tuned_bcast_algorithm 8 --collective bcast --np 7"
                        + " --count 10 | 1 | fixed in 4.0.4",
                "trace --ompi 4.0.4" + DYNAMIC + "--mca coll_tuned_bcast_algorithm 8 --collective bcast --np 7"
                        + " --count 10 | 0 | verdict: ok",
                "explain --ompi 1.4.2" + DYNAMIC + "--collective barrier --np 4 | 1 | undefined",
                "explain --ompi 1.4.3" + DYNAMIC + "--collective barrier --np 4 | 0 | outcome    ok",
                "trace --ompi 5.0.11" + DYNAMIC + "--mca coll_tuned_gather_algorithm 3"
                        + " --mca coll_tuned_gather_algorithm_segmentsize 8 --collective gather --np 3 --count 10"
                        + " --rank root:recv-count=1,recv-type-size=40 | 1 | verdict: wrong or MPI_ERR_TRUNCATE",
                "trace --ompi 5.0.11 --collective gather --np 3 --count 9 --rank 1:in-place | 1 | verdict: MPI_ERR_ARG",
                "trace --ompi 5.0.11 --collective reduce --np 3 --count 9 --rank 1:in-place | 1 | verdict: MPI_ERR_ARG",
                "trace --ompi 4.1.6 --collective scatter --np 3 --count 9 --rank 1:in-place | 1 | verdict: MPI_ERR_ARG",
                "simulate --ompi 5.0.11 --np 256 --ppn 64 --collective allreduce --bytes 4KiB | 0 | selected:  coll/han"
            })
    void aCallEndsAsItDoesForReal(String command, int status, String expected) {
        Cli run = Cli.run(command);
        assertThat(run.out()).contains(expected);
        assertThat(run.status()).isEqualTo(status);
    }

    @Test
    void viewsSayWhereTheLookupWraps() throws IOException {
        Cli converted = Cli.run("convert --ompi 5.0.11 --to 6.0 --rules " + file("1 12 1 1 2 0 3 0 0 1000 2 0 0"));
        assertThat(converted.out() + converted.err()).contains("wraps at 32 bits");
        Cli map = Cli.run("map --ompi 5.0.11 --collective scatter --rules " + file("1 15 1 1 2 0 1 0 0 1000000 2 0 0"));
        assertThat(map.out()).contains("unknown", "wraps at 32 bits");
    }

    @Test
    void scoreGivesNoGainToARuleWhoseSubCallAborts() throws IOException {
        String timings = file("collective,algorithm,ranks,bytes,time_us\nallreduce,0,4,1024,20\nallreduce,2,4,1024,10");
        Cli run = Cli.run("score --ompi 4.1.6 " + file("2 2 1 2 1 0 2 0 0 7 1 2 1 0 42 0 0") + " " + timings);
        assertThat(run.out()).contains("FAILS");
        assertThat(run.status()).isEqualTo(1);
    }

    private String file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "input", ""), content + "\n")
                .toString();
    }
}
