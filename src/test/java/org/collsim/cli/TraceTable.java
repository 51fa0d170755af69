package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares {@code trace --batch} with what the probe printed for the same cases. */
public final class TraceTable {
    private static final int ALGORITHM = 7;
    private static final int MAX_REQUESTS = 10;
    private static final int OUTCOME = 11;
    private static final int RANK_OUTCOME = 13;
    private static final int OPERATIONS = 14;

    private TraceTable() {}

    public static void assertReproduces(String probeOutput, String version, String moreOptions) {
        Cli cli = Cli.runWithInput(
                probeOutput, "trace --batch --mca coll_tuned_use_dynamic_rules 1 --ompi " + version + moreOptions);
        assertThat(cli.err()).isEmpty();
        List<String> expected = probeOutput.lines().toList();
        List<String> actual = cli.out().lines().toList();
        assertThat(actual.size()).isEqualTo(expected.size()).isGreaterThan(1);
        for (int i = 0; i < expected.size(); i++) {
            if (!actual.get(i).equals(expected.get(i))) {
                assertThat(withoutRaces(actual.get(i))).isEqualTo(withoutRaces(expected.get(i)));
            }
        }
    }

    /** Blanks what differs between real runs. */
    private static String withoutRaces(String row) {
        String[] fields = row.split("\t", -1);
        if (fields[0].equals("alltoall")
                && fields[ALGORITHM].equals("linear_sync")
                && !fields[MAX_REQUESTS].equals("0")) {
            fields[OPERATIONS] =
                    Stream.of(fields[OPERATIONS].split(" ", -1)).sorted().collect(Collectors.joining(" "));
            if (fields[OUTCOME].equals("wrong")) {
                fields[RANK_OUTCOME] = "right if the data came in time";
            }
        }
        if (fields[OUTCOME].equals("crash") && !fields[RANK_OUTCOME].equals("crash")) {
            fields[RANK_OUTCOME] = "killed at any point";
            fields[OPERATIONS] = "";
        }
        return String.join("\t", fields);
    }
}
