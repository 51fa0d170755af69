package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceCommandTest {
    private static final String HEADER = "collective\tcomm_size\tcount\ttype_size\tcommutative\troot\tsettings\n";
    private static final String FORCE = " --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_";

    @Test
    void printsRoundsAndAVerdict() {
        Cli cli =
                Cli.run("trace --ompi 4.1.6 --collective bcast --np 4 --count 3" + FORCE + "bcast_algorithm binomial");
        assertThat(cli.status()).isZero();
        assertThat(cli.out()).isEqualTo("""
                This bcast works, with 3 messages.

                bcast on 4 ranks, Open MPI 4.1.6 (messages checked against a real install)
                  binomial, forced by coll_tuned_bcast_algorithm

                round  messages  bytes each  from>to
                    1         2  12          0>1 0>2
                    2         1  12          1>3

                3 messages with 36 bytes in 2 rounds
                verdict: ok, every rank has the right data
                """);
    }

    @Test
    void aLongRunIsCutShortUnlessAllIsAskedFor() {
        String ring = "trace --ompi 5.0 --collective allgather --np 40 --count 1" + FORCE + "allgather_algorithm ring";
        assertThat(Cli.run(ring).out()).contains("7 more rounds", "15>16 ...").doesNotContain("39>0");
        assertThat(Cli.run(ring + " --all").out()).contains("39>0").doesNotContain("...");
    }

    @Test
    void ranksThatSelectDifferentlyAreNamedAndTheCycleIsShown() {
        String call =
                "trace --ompi 5.0.11 --collective allgatherv --np 8 --count 64 --rank 0:send-count=1,send-type-size=256";
        Cli cli = Cli.run(call);
        assertThat(cli.status()).isEqualTo(1);
        assertThat(cli.out())
                .contains(
                        "rank 0: bruck",
                        "other ranks: default",
                        "calls bcast",
                        "verdict: hang on every rank",
                        "rank 0 waits to receive 256 bytes from rank 1; rank 1 waits to receive 2048 bytes from rank 0, which closes the cycle");
        assertThat(Cli.run(call + " --format json").out())
                .contains("\"outcome\": \"hang\"", "\"cycle\": true", "\"kind\": \"irecv\"");
    }

    @Test
    void eagerLimitsComeFromTheTransportParameters() {
        String call =
                "trace --ompi 5.0.11 --collective allgatherv --np 8 --count 64 --rank 0:send-count=1,send-type-size=256";
        assertThat(Cli.run(call).out()).doesNotContain("waits to send");
        assertThat(Cli.run(call + " --mca btl_sm_eager_limit 128").out()).contains("waits to send 256 bytes");
        assertThat(Cli.run(call + " --rendezvous").out()).contains("waits to send 256 bytes");
    }

    @Test
    void anEndlessLoopIsReportedAndNotRun() {
        Cli cli = Cli.run(
                "trace --ompi 5.0 --collective allreduce --np 4 --count 1 --mca coll_tuned_bcast_algorithm knomial"
                        + " --mca coll_tuned_bcast_algorithm_knomial_radix 1" + FORCE
                        + "allreduce_algorithm nonoverlapping");
        assertThat(cli.out())
                .contains("verdict: hang", "rank 0 never returns: in the bcast that it calls, a radix below 2");
    }

    @ParameterizedTest
    @CsvSource({"1.4, the algorithms of 3.1", "4.1.0, from the source code"})
    void saysWhenAReleasesMessagesWereNotChecked(String version, String words) {
        assertThat(Cli.run("trace --collective barrier --np 3 --ompi " + version)
                        .out())
                .contains("messages not checked", words);
    }

    @ParameterizedTest
    @CsvSource({
        "--collective bcast --np 2000000 --count 1, limit of 1048576",
        "--collective bcast --np 20000000 --count 1, limit of 2^24",
        "--collective alltoall --np 5000 --count 1, limit of 4096",
        "--collective barrier --np 1000000 --all" + FORCE + "barrier_algorithm bruck, for listing each one",
        "--collective allgather --np 100000 --count 1" + FORCE + "allgather_algorithm 4, about 9999900000 messages",
        "--collective alltoall --np 4000 --count 2000000000 --type-size 1GiB, 2^63-1",
        "--batch --np 4, takes its calls from standard input"
    })
    void refusesWhatItCannotRun(String options, String message) {
        Cli cli = Cli.run("trace --ompi 5.0 " + options);
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out()).isEmpty();
        assertThat(cli.err()).contains(message);
    }

    @Test
    void aBatchDropsRepeatsAndSortsByRanks() {
        String three = "barrier\t3\t0\t0\t1\t0\t-\n";
        Cli cli = Cli.runWithInput(
                HEADER + three + "bcast\t2\t1\t4\t1\t2\t-\n" + three + "scan\t1\t-1\t4\t1\t0\t-\n",
                "trace --batch --ompi 5.0");
        assertThat(cli.out().lines().skip(1).map(row -> row.split("\t", -1)).map(row -> row[0] + " " + row[11]))
                .containsExactly(
                        "scan MPI_ERR_COUNT",
                        "bcast MPI_ERR_ROOT",
                        "bcast MPI_ERR_ROOT",
                        "barrier ok",
                        "barrier ok",
                        "barrier ok");
    }

    @ParameterizedTest
    @CsvSource({
        "coll_tuned_bcast_algoritm=1, did you mean coll_tuned_bcast_algorithm",
        "coll_tuned_bcast_algorithm=ring, ring",
        "coll_tuned_bcast_algorithm, name=value",
        "counts=1//2, whole numbers",
        "root:in-place, does not take MPI_IN_PLACE"
    })
    void aBadSettingNamesItsLineAndNothingIsPrinted(String settings, String message) {
        Cli cli = Cli.runWithInput(
                HEADER + "bcast\t2\t1\t4\t1\t0\t-\nbcast\t2\t1\t4\t1\t0\t" + settings + "\n",
                "trace --batch --ompi 5.0");
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out()).isEmpty();
        assertThat(cli.err()).contains("standard input:3", message);
    }

    @Test
    void aBatchWarnsThatTheGateIsClosed() {
        Cli cli = Cli.runWithInput(
                HEADER + "bcast\t2\t1\t4\t1\t0\tcoll_tuned_bcast_algorithm=6\n", "trace --batch --ompi 5.0");
        assertThat(cli.err()).contains("coll_tuned_use_dynamic_rules");
    }
}
