package org.collsim.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.collsim.io.files.JsonValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every command begins with its answer, and fits the page. */
class AnswersTest {
    private static final String HASTY = "docs/examples/hasty.rules";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
      check HASTY --ompi 4.1.6,5.0.11 | Do not deploy:
      check rules/examples/site.rules --ompi 4.1.6 --assume all | No
      explain --ompi 5.0.11 --collective allreduce --np 600 --ppn 128 --bytes 1MiB | This allreduce runs han's intra algorithm, and works.
      explain --ompi 5.0.11 --collective allgather --np 256 --ppn 64 --bytes 8MiB | This call fails: allgather may
      explain --ompi 5.0.11 --collective neighbor_alltoall --np 4 | Cannot tell
      trace --ompi 5.0.11 --collective bcast --np 12 --ppn 4 --bytes 100KiB | This bcast works
      map HASTY --ompi 5.0.11 --ppn 64 | Some calls fail:
      diff rules/examples/site.rules --ompi 4.1.6 --to 5.0.11 --ppn 64 | Open MPI 5.0.11
      simulate --ompi 5.0.11 --collective allreduce --np 128 --bytes 1MiB | This allreduce is predicted to take
      simulate --ompi 5.0.11 --collective bcast --ranks 8:64 --sizes 8,1MiB | is predicted to take up to
      score HASTY docs/examples/cluster-simulated.csv --ompi 4.1.6 | file
      tune docs/examples/cluster-simulated.csv --ompi 4.1.6 --assume all -o OUT | The new file saves
      deploy rules/examples/site.rules --ompi 4.1.6 --assume all -o OUT | The files are ready
      transport --ompi 5.0.11 --mca pml ob1 | Messages go over
      datatype vector(4,1,2,double) --ompi 5.0.11 | The message has 32 bytes
      """)
    void theFirstLineIsTheVerdictOfTheJson(String command, String words) {
        String line = command.replace("HASTY", HASTY)
                .replace("OUT", folder.resolve("out").toString());
        Cli text = Cli.run(line);
        assertThat(text.out().lines().findFirst().orElse(text.err()))
                .contains(words)
                .endsWith(".")
                .isEqualTo(JsonValue.parse("", Cli.run(line + " --format json").out())
                        .member("verdict")
                        .orElseThrow()
                        .text());
        assertThat((text.out() + text.err()).lines()).allMatch(each -> each.length() <= 120);
    }

    @Test
    void aFileThatTheProgramNeverMeetsDoesNotHelp() throws IOException {
        String check = "check " + Files.writeString(folder.resolve("r"), "1 2 1 2 2 0 0 0 0 65536 3 0 0\n")
                + " --ompi 4.1.6 --assume all --profile ";
        String header = "collective\tcomm_size\tcount\ttype_size\tcalls\n";
        assertThat(Cli.run(check + Files.writeString(folder.resolve("p"), header + "allreduce\t8\t4\t8\t9\n"))
                        .out())
                .startsWith("Safe, but it does not help this program");
        assertThat(Cli.run(check + Files.writeString(folder.resolve("p"), header + "allreduce\t8\t40000\t8\t9\n"))
                        .out())
                .doesNotContain("does not help");
    }

    @Test
    void everyRowOfALargeProfileIsChecked() throws IOException {
        String rows = IntStream.rangeClosed(1, 2000)
                .mapToObj(count -> "allgather\t3\t" + count + "\t1\t1\n")
                .collect(joining());
        Cli run = Cli.run("check " + Files.writeString(folder.resolve("r"), "1 0 1 2 3 0 4 0 0 4500 6 0 0 4503 4 0 0\n")
                + " --ompi 4.1.6 --profile "
                + Files.writeString(folder.resolve("p"), "collective\tcomm_size\tcount\ttype_size\tcalls\n" + rows));
        assertThat(run.out())
                .startsWith("Do not deploy: allgather aborts on 3 ranks.")
                .contains("breaks 1 call of the profile: allgather on 3 ranks, 1500 x");
    }

    @Test
    void theHelpGroupsOptionsAndNamesTheCommandsOwnFormats() {
        assertThat(Cli.run("check --help").out())
                .containsSubsequence(
                        "Options:", "--strict", "The release and its settings:", "--ompi", "Output:", "json or sarif");
        assertThat(Cli.run("simulate --help").out()).contains("json or csv").doesNotContain("sarif");
    }

    @Test
    void hansTreeShowsAFailingSubCallAndTheLastSegment() {
        assertThat(Cli.run("report rules/failing/han-sub-call-fails.rules --ompi 5.0.11 --ppn 4 --collective barrier")
                        .out())
                .containsPattern("(?s)<h3>barrier within a node</h3>(?:(?!</figure>).)*?class=\"bar [^\"]*fails");
        String map = Cli.run("map --ompi 5.0.11 --collective bcast --ranks 16 --ppn 4 --list")
                .out();
        assertThat(map.substring(0, map.indexOf("128 KiB and up"))).contains("ibcast across nodes");
    }

    @Test
    void aMapShowsTheOverflowThatExplainKnows() {
        Cli map = Cli.run("map --ompi 5.0.11 --collective allgather --ranks 256 --ppn 64");
        assertThat(map.out()).contains("by a known bug", "first at 256 ranks on 4 even nodes, 8 MiB");
        assertThat(map.status()).isZero();
    }

    @Test
    void aReportOfAnUpgradeOpensWithWhatChanges() {
        assertThat(Cli.run("report rules/examples/site.rules --ompi 4.1.6 --to 5.0.11")
                        .out())
                .containsSubsequence(
                        "class=\"verdict\">",
                        "Open MPI 5.0.11",
                        "<li>allreduce across nodes",
                        "What to do:",
                        "class=\"standing\"");
    }
}
