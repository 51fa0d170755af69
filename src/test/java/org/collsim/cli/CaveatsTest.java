package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Persistent collectives and prereleases, whose answers are borrowed from other calls and releases. */
class CaveatsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0.11 --collective allreduce_init --np 4    | ok.* \\(from the source code, allreduce_init runs the schedule of iallreduce
            4.1.6 --collective allreduce_init --np 4 --non-commutative --mca coll_libnbc_iallreduce_algorithm 1 | wrong.*allreduce_init runs
            3.1 --collective allreduce_init --np 4       | unknown: Open MPI 3.1.6 has no allreduce_init
            5.0.11 --collective alltoall_init --np 4     | unknown
            5.0.11 --collective bcast_init --np 4 --mca coll_adapt_priority 90 | unknown
            5.0.0rc10 --collective allreduce --layout aabb | unknown \\(5.0.0rc10 is a prerelease
            5.0.0rc10 --collective allreduce --np 4      | ok.* \\(5.0.0rc10 is a prerelease, and may differ
            5.0.8rc1 --collective allreduce --layout aabb | ok.* \\(5.0.8rc1 is a prerelease
            4.1.5a1 --collective allreduce --np 4        | ok.* \\(4.1.5a1 is a prerelease
            5.0.8amzn1 --collective allreduce --np 4     | ok[^(]*$
            """)
    void theOutcomeSaysWhatItRestsOn(String options, String outcome) {
        for (String command : new String[] {"explain", "trace"}) {
            assertThat(Cli.run(command + " --count 64 --ompi " + options).out())
                    .containsPattern("(?m)(outcome   |verdict:) " + outcome);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "check rules/examples/site.rules",
                "map --collective bcast",
                "simulate --collective bcast --np 4 --count 1"
            })
    void everyCommandSaysThatAPrereleaseMayDiffer(String command) {
        assertThat(Cli.run(command + " --ompi 4.1.7rc1").err()).contains("Open MPI 4.1.7rc1 is a prerelease");
    }
}
