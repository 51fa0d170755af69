package org.collsim.cli.recorded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.collsim.cli.Cli;
import org.collsim.cli.TraceTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What real installs on each side of a known fault did. */
class RecordedFaultsTest {
    private static final Path FOLDER = Path.of("src/test/resources/recorded/faults");
    private static final String NEGATIVE_RECEIVE = "recv:(\\d+):1844674407\\d{10}";

    static List<String> versions() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".tsv.gz"))
                    .map(name -> name.replace(".tsv.gz", ""))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("versions")
    void traceSendsTheSame(String version) throws IOException {
        // Running the messages finds the truncation that gather may lose.
        String expected = recording(version)
                .replaceAll(NEGATIVE_RECEIVE, "recv:$1:0")
                .lines()
                .map(row -> row.startsWith("gather") ? row.replace("wrong", "MPI_ERR_TRUNCATE") : row)
                .collect(Collectors.joining("\n", "", "\n"));
        TraceTable.assertReproduces(expected, version, "");
    }

    @ParameterizedTest
    @MethodSource("versions")
    void explainListsTheOutcome(String version) throws IOException {
        List<String> rows = recording(version).lines().skip(1).toList();
        for (int i = 0; i < rows.size(); ) {
            String[] fields = rows.get(i).split("\t", -1);
            List<String> ranks = rows.subList(i, i + Integer.parseInt(fields[1]));
            i += ranks.size();
            String count = fields[6].contains("counts=") ? "" : "--count " + fields[2];
            String json = explain(
                    version,
                    "--collective %s --np %s %s --type-size %s --root %s"
                            .formatted(fields[0], fields[1], count, fields[3], fields[5]),
                    fields[6]);
            assertThat(json).as(ranks.get(0)).containsPattern("\"outcomes\": \\[.*\"" + fields[11] + "\"");
            assertThat(json.contains("negative count"))
                    .as(ranks.get(0))
                    .isEqualTo(ranks.stream().anyMatch(row -> row.matches(".*" + NEGATIVE_RECEIVE + ".*")));
        }
    }

    /** Each row is one launch of later.c on 3 ranks. A race does not show in every launch. */
    @Test
    void faultsThatShowLaterAreExplainedWhereTheyShowed() throws IOException {
        List<String> rows = Files.readAllLines(FOLDER.resolve("later.tsv"));
        for (String row : rows.subList(1, rows.size())) {
            String[] fields = row.split("\t", -1);
            String json = fields[1].equals("reuse")
                    ? explain(
                            fields[0], "--collective alltoall --np 3 --count 100000", "coll_tuned_alltoall_algorithm=4")
                    : explain(
                            fields[0],
                            "--collective alltoallv --np 3 --count 0",
                            "coll_tuned_alltoallv_algorithm=1,all:send-count=1,all:send-type-size=0");
            assertThat(json.contains("\"wrong\""))
                    .as(row)
                    .isEqualTo(rows.contains(fields[0] + "\t" + fields[1] + "\twrong"));
        }
    }

    private static String explain(String version, String call, String settings) {
        StringBuilder line = new StringBuilder("explain --format json --mca coll_tuned_use_dynamic_rules 1 ");
        line.append(call).append(" --ompi ").append(version);
        for (String item : settings.split(",", -1)) {
            if (item.startsWith("counts=")) {
                line.append(" --").append(item.replace('/', ','));
            } else {
                line.append(item.contains(":") ? " --rank " + item : " --mca " + item.replace('=', ' '));
            }
        }
        Cli cli = Cli.run(line.toString());
        assertThat(cli.out()).as(cli.err()).isNotEmpty();
        return cli.out();
    }

    private static String recording(String version) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(FOLDER.resolve(version + ".tsv.gz")))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
