package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncBarrierTest {
    private static final String TWO_PROC = " --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_barrier_algorithm 5";
    private static final String BEFORE = " --mca coll_sync_barrier_before 1";

    /** As Open MPI 4.1.4 and 5.0.11 end these calls on 3 ranks. */
    @ParameterizedTest
    @CsvSource({"bcast,1", "reduce,1", "gather,1", "scan,1", "allreduce,0", "alltoall,0", "reduce_scatter_block,0"})
    void aBrokenBarrierAbortsTheCallsThatSyncWraps(String collective, int status) {
        for (String command : new String[] {"explain --ompi 4.1.4", "explain --ompi 5.0.11", "trace --ompi 5.0.11"}) {
            String call = command + " --np 3 --count 1 --collective " + collective + TWO_PROC;

            assertThat(Cli.run(call + BEFORE).status()).as(command).isEqualTo(status);
            assertThat(Cli.run(call + " --mca coll_sync_barrier_after 1 --mca coll_sync_priority 20")
                            .status())
                    .isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bcast --mca coll_sync_barrier_after 1                     | MPI_ERR_UNSUPPORTED_OPERATION: in the barrier that coll/sync adds after it
            bcast --mca coll_sync_barrier_before 100                  | ok or MPI_ERR_UNSUPPORTED_OPERATION
            bcast --mca coll_sync_barrier_before 1 --mca coll ^sync   | ok
            ibcast --mca coll_sync_barrier_before 1                   | ok
            allreduce --mca coll_sync_barrier_before 1 --mca coll_tuned_allreduce_algorithm 2 | MPI_ERR_UNSUPPORTED_OPERATION: in the reduce
            """)
    void theSettingsDecide(String call, String outcome) {
        assertThat(Cli.run("explain --ompi 4.1.4 --np 3 --count 1 --collective " + call + TWO_PROC)
                        .out())
                .contains("outcome    " + outcome);
    }

    @Test
    void traceRunsOneBarrierForACallAndItsSubCalls() {
        String out = Cli.run("trace --ompi 4.1.4 --np 2 --count 1 --collective reduce_scatter" + BEFORE
                        + " --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_reduce_scatter_algorithm 1")
                .out();

        assertThat(out).containsOnlyOnce("coll/sync").contains("4 messages", "verdict: ok");
    }

    @Test
    void checkSeesTheBarrierThatTheProfileLacks(@TempDir Path scratch) throws IOException {
        Path profile = Files.writeString(
                scratch.resolve("calls.tsv"), "collective\tcomm_size\tcount\ttype_size\tcalls\nbcast\t3\t1\t4\t1\n");
        Cli run = Cli.run("check --ompi 4.1.4 --profile " + profile + TWO_PROC + BEFORE);

        assertThat(run.out()).contains("bcast of 4 B on 3 ranks aborts");
        assertThat(run.status()).isOne();
    }
}
