package org.collsim.sim.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.junit.jupiter.api.Test;

class LogGopsRunTest {
    private static final Path RECORDED = Path.of("src/test/resources/recorded/loggops");

    @Test
    void givesEveryTimeRecordedFromLogGopSim() throws IOException {
        List<String> rows = Files.readAllLines(RECORDED.resolve("expected.tsv"));
        assertThat(rows).hasSize(1 + 48);
        for (String row : rows.subList(1, rows.size())) {
            String[] cells = row.split("\t", -1);
            LogGops model = LogGops.parse("L=%2$s,o=%3$s,g=%4$s,G=%5$s,O=%6$s,S=%7$s".formatted((Object[]) cells));
            GoalResult result = LogGopsRun.run(Schedule.read(RECORDED.resolve(cells[0])), model);
            String times = result.finishByRank().stream().map(String::valueOf).collect(Collectors.joining(","));
            assertThat(result.deadlocks() ? "deadlock" : times).as(row).isEqualTo(cells[7]);
        }
    }

    @Test
    void saysWhatADeadlockedScheduleIsLeftWith() throws IOException {
        assertThat(run("num_ranks 2 rank 0 { r: recv 1b from 1 tag 3 } rank 1 { s: send 1b to 0 tag 4 }")
                        .stuck())
                .containsExactly(
                        "rank 0 waits for a message from rank 1 with tag 3",
                        "rank 0 never receives the message from rank 1 with tag 4");
        assertThat(run("num_ranks 1 rank 0 { a: calc 1 b: calc 1 a requires b b requires a }")
                        .stuck())
                .containsExactly("operations of rank 0 require each other in a circle");
    }

    private static GoalResult run(String text) throws IOException {
        return LogGopsRun.run(GoalReader.read("s.goal", new StringReader(text)), LogGops.DEFAULT);
    }
}
