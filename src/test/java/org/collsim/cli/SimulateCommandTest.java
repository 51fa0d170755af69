package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
    private static final String RING = "--collective allreduce --np 8 --bytes 8KiB --algorithm ring";
    private static final String RECORDED = "src/test/resources/recorded/loggops/";

    @TempDir
    Path folder;

    private static Cli simulate(String arguments) {
        return Cli.run("simulate " + (arguments.contains("--ompi") ? "" : "--ompi 4.1.6 ") + arguments);
    }

    private static List<String> all(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static long field(String name, String arguments) {
        return Long.parseLong(all(
                        '"' + name + "\": (\\d+)",
                        simulate(arguments + " --format json").out())
                .get(0));
    }

    @Test
    void oneAlgorithmRunsWhateverWouldBeSelected() {
        assertThat(field("messages", RING)).isEqualTo(2 * 8 * 7);
        assertThat(field("finish_ns", RING + " --ompi 5.0 --ppn 2 --mca coll ^tuned"))
                .isEqualTo(field("finish_ns", RING + " --ppn 2"))
                .isGreaterThan(field("finish_ns", RING));
    }

    @Test
    void aRankingIsSortedAndMarksTheSelection() {
        Cli csv = simulate("--collective allreduce --np 48 --bytes 1MiB --format csv");
        List<Long> times =
                all(",ok,(\\d+),", csv.out()).stream().map(Long::valueOf).toList();
        assertThat(times).hasSize(6).isSorted();
        assertThat(all("(?m)^allreduce,48,1048576,\\d,(\\w+),.*,true,", csv.out()))
                .isEqualTo(all(
                        "\"selected\": \"(\\w+)\"",
                        Cli.run("explain --ompi 4.1.6 --collective allreduce --np 48 --bytes 1MiB --format json")
                                .out()));
    }

    @Test
    void aWrongResultIsNeverTheBestAndFailsIfSelected() {
        Cli forced = simulate("--collective allreduce --np 12 --bytes 16MiB --non-commutative --ppn 1"
                + " --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_allreduce_algorithm ring");
        assertThat(forced.status()).isEqualTo(1);
        assertThat(forced.out()).contains("selected; wrong result").doesNotContainPattern("best: +(segmented_)?ring");
    }

    @Test
    void saysWhenHanWouldTakeTheCall() {
        String call = "--ompi 5.0 --collective bcast --np 64 --bytes 8";
        assertThat(simulate(call).err()).contains("han runs this bcast");
        assertThat(simulate(call).out())
                .containsPattern("selected: +coll/han intra")
                .contains("coll/han simple", "binomial");
        assertThat(simulate(call + " --mca coll ^han").out()).doesNotContain("coll/han");
    }

    @Test
    void theRuleThatItRecommendsHoldsOnlyWhereItWins(@TempDir Path folder) throws IOException {
        String call = "--ompi 5.0 --collective allreduce --np 128 --ppn 16 --assume all --bytes ";
        String first = simulate(call + "1MiB").out();
        List<String> files = all("(?s)FILE:\n\n(.*?)\n\n(?:Han has|Then)", first);
        String with = " --rules " + Files.writeString(folder.resolve("rules"), files.get(0)) + " --han-rules "
                + Files.writeString(folder.resolve("han"), files.get(1));
        assertThat(first).doesNotContain("the selected one\n", "_algorithm");
        assertThat(simulate(call + "1MiB" + with).out()).contains("the selected one\n");
        assertThat(simulate(call + "8" + with).out()).containsPattern("selected: +coll/han");
        assertThat(simulate(call + "1MiB " + all("(?m)^to tuned: +(.*)$", first).get(0))
                        .out())
                .doesNotContain("coll/han");
    }

    @Test
    void aTimeFromASteadyStateIsMarked() {
        String call = "--collective allreduce --np 2048 --bytes 128KiB --ppn 1 --algorithm ring";
        assertThat(simulate(call).out()).contains("; extrapolated\n", "--exact simulates every message");
        assertThat(simulate(call + " --format json").out()).contains("\"extrapolated\": true");
        assertThat(simulate(call.replace("2048", "8")).out()).doesNotContain("extrapolated");
    }

    @Test
    void aCandidatePastTheLimitIsSkippedButOneAskedForIsRefused() {
        String call = "--collective allreduce --np 32768 --bytes 128KiB --ppn 1 --exact";
        Cli ranking = simulate(call);
        assertThat(ranking.status()).isZero();
        assertThat(ranking.out()).containsPattern("4 +ring .* skipped: about 2,147,418,112 messages");
        Cli asked = simulate(call + " --algorithm ring");
        assertThat(asked.status()).isEqualTo(2);
        assertThat(asked.err()).contains("2,147,418,112 messages, past the limit of 2,000,000,000");
    }

    @Test
    void aSweepEqualsItsSingleCalls() {
        String sweep = simulate("--collective bcast --ranks 4:12 --sizes 8,1k:2k --format csv")
                .out();
        assertThat(all("(?m)^bcast,(\\d+,\\d+),.*,true,", sweep))
                .containsExactly("4,8", "4,1024", "4,2048", "8,8", "8,1024", "8,2048", "12,8", "12,1024", "12,2048");
        assertThat(sweep.lines())
                .containsAll(simulate("--collective bcast --np 12 --bytes 1k --format csv")
                        .out()
                        .lines()
                        .toList());
    }

    @Test
    void transportParametersSetTheEagerLimitAndOthersDoNot() {
        String call = "--collective bcast --np 2 --bytes 32KiB --algorithm 1 --ppn 1";
        long rendezvous = field("mean_ns", call);
        assertThat(field("mean_ns", call + " --mca coll ^han")).isEqualTo(rendezvous);
        assertThat(field("mean_ns", call + " --mca btl self,vader,tcp")).isLessThan(rendezvous);
        assertThat(simulate(call + " --mca btl_tcp_eager_limit 40000").err()).contains("39944 between nodes");
    }

    @Test
    void aPrintedMachinePredictsTheSame() {
        Path file = folder.resolve("m.json");
        String options = " --machine ethernet --ppn 3 --map-by node --skew 9000 --seed 4";
        simulate("--print-machine -o " + file + options);
        assertThat(simulate(RING + " --machine " + file)).isEqualTo(simulate(RING + options));
    }

    @Test
    void aTimelineEndsAtThePredictedTimeAndJoinsEverySendToAReceive() throws IOException {
        Path file = folder.resolve("t.json");
        long finishNanos = field("finish_ns", RING + " --ppn 2 --timeline " + file);
        String trace = Files.readString(file);
        long end = all("\"ts\":([\\d.]+,\"dur\":[\\d.]+)", trace).stream()
                .map(span -> span.replace(".", "").split(",\"dur\":", -1))
                .mapToLong(span -> Long.parseLong(span[0]) + Long.parseLong(span[1]))
                .max()
                .orElseThrow();
        assertThat(end).isEqualTo(finishNanos);
        assertThat(all("\"bind_id\":\"(\\w+)\",\"flow_out\"", trace))
                .hasSize(2 * 8 * 7)
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(all("\"bind_id\":\"(\\w+)\",\"flow_in\"", trace));
    }

    @Test
    void aGoalScheduleGivesEachRanksTimeOrItsDeadlock() {
        assertThat(simulate("--goal " + RECORDED
                                + "01-eager.goal --loggops L=900,o=200,g=700,G=2,O=1,S=1023 --format json")
                        .out())
                .contains("\"finish_by_rank\": [ 1223, 3346 ]");
        Cli stuck = simulate("--goal " + RECORDED + "06-unexpected-eager.goal --loggops S=1023");
        assertThat(stuck.status()).isEqualTo(1);
        assertThat(stuck.out()).contains("deadlock");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --collective bcast --np 16777217 --bytes 8                 | 2^24
            --collective bcast --np 4 --bytes 8 --algorithm ring       | has no bcast algorithm 'ring'
            --collective bcast --np 4 --bytes 8 --machine cray         | the built-in machines are
            --collective bcast --np 4 --ranks 2:8 --bytes 8            | --ranks stands instead of --np
            --collective bcast --np 4 --sizes 8:4                      | --sizes: write a range as LOW:HIGH
            --collective bcast --ranks 0,4 --bytes 8                   | --ranks takes numbers of ranks from 1
            --collective bcast --np 4 --bytes 8 --fanout -1            | --fanout must be from 0
            --collective bcast --np 4 --bytes 8 --loggops L=1          | --loggops goes with --goal
            --goal any.goal --np 4                                     | --np has no meaning with --goal
            --goal any.goal --loggops L=1.5                            | is not a LogGOPS parameter
            --collective alltoall --np 999 --bytes 8 --algorithm 1 --timeline t.json | for a timeline
            """)
    void refusesWhatItCannotUse(String arguments, String message) {
        Cli refused = simulate(arguments);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains(message);
        assertThat(refused.out()).isEmpty();
    }

    @Test
    void theProgressBarShowsOnlyOnATerminalAndIsWiped() {
        assertThat(progress(false)).isEmpty();
        assertThat(progress(true)).contains("simulating", "50%").endsWith("   \r");
    }

    private static String progress(boolean terminal) {
        StringWriter err = new StringWriter();
        Console console = new Console(
                InputStream.nullInputStream(), Writer.nullWriter(), new PrintWriter(err), Map.of(), terminal);
        try (Progress bar = new Progress(console, "simulating", 0)) {
            bar.accept(0.5);
        }
        return err.toString();
    }
}
