package org.collsim.sim.goal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoalReaderTest {
    @Test
    void tellsLabelsApartByCaseAndAtAnyLength() throws IOException {
        String text =
                "num_ranks 1 rank 0 { a: CALC 1 A: calc 2 \u00e4: calc 3 averylonglabel1: calc 4 averylonglabel2: calc 5 averylonglabel1 Requires \u00e4 A requires averylonglabel2 }";
        Schedule schedule = GoalReader.read("g", new StringReader(text));
        assertThat(IntStream.range(0, 5).map(schedule::prerequisites)).containsExactly(0, 1, 0, 1, 0);
        assertThat(schedule.dependent(schedule.firstEdge(4))).isEqualTo(1);
    }

    private static final String PLAIN = """
            num_ranks 2
            rank 0 {
            a: send 8b to 1 tag 0
            b: calc 50
            b requires a
            }
            rank 1 {
            a: recv 8b from 0 tag 0
            }
            """;

    private static GoalResult run(String text) throws IOException {
        return LogGopsRun.run(GoalReader.read("s.goal", new StringReader(text)), LogGops.DEFAULT);
    }

    @Test
    void layoutCommentsAndDefaultsDoNotMatter() throws IOException {
        String typed = "/* two\r\nranks **/ NUM_RANKS 2\r\nrank 1{recv 8B from 0 cpu 0 nic 0}// late\r"
                + "rank 0 {\ta : send 8 to 1 # eager\r\n b:calc 50\r\n b requires a }";
        assertThat(run(typed)).isEqualTo(run(PLAIN));
        assertThat(run(PLAIN).finishByRank()).containsExactly(1550L, 5542L);
    }

    @Test
    void wordsAndCommentsMayCrossTheEndOfTheBuffer() throws IOException {
        for (int padding = 65_000; padding < 65_600; padding += 7) {
            assertThat(run("/*" + "x".repeat(padding) + "*/" + PLAIN + " ".repeat(400)))
                    .isEqualTo(run(PLAIN));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            to 1         | to 2               | s.goal:3: expected a rank from 0 to 1, but found '2'
            send 8b      | send 8kb           | s.goal:3: expected a size in bytes, but found '8kb'
            send 8b      | sned 8b            | s.goal:3: expected send, recv or calc, but found 'sned'
            calc 50      | calc -50           | s.goal:4: expected a time, but found '-50'
            calc 50      | calc 50 cpu 1      | s.goal:4: only cpu 0 and nic 0 are modelled
            b: calc      | a: calc            | s.goal:4: the label a is used twice in rank 0
            b requires a | b requires c       | s.goal:5: no earlier operation of this rank has the label c
            rank 1 {     | rank 0 {           | s.goal:7: rank 0 has a block already
            rank 1 {     | /* rank 1 {        | s.goal:7: this comment never ends
            num_ranks 2  | num_ranks 3        | s.goal:9: rank 2 has no block, but num_ranks is 3
            num_ranks 2  | num_ranks 99999999 | s.goal:1: expected a number of ranks from 1 to 16777216, but found '99999999'
            """)
    void namesTheLineOfAFault(String good, String bad, String message) {
        assertThatThrownBy(() -> run(PLAIN.replace(good, bad)))
                .isInstanceOf(InputException.class)
                .hasMessage(message);
    }
}
