package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands {@code datatype}, {@code transport} and {@code provider}. */
class LayerCommandsTest {
    private static final String PROVIDER = "provider --listing src/test/resources/listings/software-providers.txt";

    @ParameterizedTest
    @CsvSource({"datatypes.tsv, datatype, 101", "transports.tsv, transport, 67"})
    void aBatchReproducesItsRecording(String file, String command, int lines) throws IOException {
        String recording = recording(file);
        Cli run = Cli.runWithInput(firstColumns(recording, 2), command + " --batch");
        assertThat(run.out()).isEqualTo(recording).hasLineCount(lines);
    }

    @ParameterizedTest
    @CsvSource({"fabric/queries.tsv, 45", "fabric/queries-random.tsv, 151"})
    void providerQueriesMatchTheirRecordingAsSets(String file, int lines) throws IOException {
        String recording = recording(file);
        Cli run = Cli.runWithInput(firstColumns(recording, 3), PROVIDER + " --batch");
        assertThat(withSortedAnswers(run.out()))
                .isEqualTo(withSortedAnswers(recording))
                .hasSize(lines);
    }

    @Test
    void releasesBefore406PadAResizedTypeInsideAnother() {
        assertThat(Cli.run("datatype contiguous(2,resized(9,11,int32)) --ompi 4.0.5")
                        .out())
                .contains("extent 24,");
        assertThat(Cli.run("datatype contiguous(2,resized(9,11,int32)) --ompi 4.1.6")
                        .out())
                .contains("extent 22,");
    }

    @Test
    void aWrappedDumpYieldsItsTransports() {
        Cli run = Cli.run("transport --ompi 3.1 --params docs/examples/wrapped-dump.txt --format json");
        assertThat(run.status()).isZero();
        assertThat(run.out())
                .containsIgnoringWhitespaces(
                        "\"self\":{\"transports\":[\"self\"],\"eager_limit\":1024,\"eager_payload\":968",
                        "\"same_node\":{\"transports\":[\"tcp\"],\"eager_limit\":65536,\"eager_payload\":65480");
    }

    @Test
    void jsonGivesTheFragmentsAndTheRejections() {
        assertThat(Cli.run("datatype resized(0,32,long_double) --count 300 --ompi 4.1 --format json")
                        .out())
                .containsIgnoringWhitespaces(
                        "\"offset\":4040,\"bytes\":760,\"rail\":0,\"element\":252", "\"bytes_into_field\":8");
        assertThat(Cli.run(PROVIDER + " -c FI_LOCAL_COMM -p shm --format json").out())
                .containsIgnoringWhitespaces(
                        "\"fi_getinfo\":-61", "\"rejected_by\":{\"caps\":\"lacks FI_LOCAL_COMM\"}");
    }

    @Test
    void aSettingThatFailsExitsWithOne() {
        assertThat(Cli.run("transport --ompi 4.1 --mca btl self,openib").status())
                .isZero();
        assertThat(Cli.run("transport --ompi 4.1 --mca btl self,openib --devices none")
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("transport --ompi 4.1 --mca btl self,tcp --built self,vader")
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("transport --ompi 4.1 --mca btl self,usnic --ppn 2").status())
                .isEqualTo(1);
        assertThat(Cli.run("transport --ompi 4.1 --mca btl self,usnic --ppn 1").status())
                .isZero();
        assertThat(Cli.run(PROVIDER + " --ompi 4.1.4").status()).isZero();
        assertThat(Cli.run(PROVIDER + " --ompi 4.1.6").status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            datatype                              | ''                      | either a datatype
            datatype int32 --count -1             | ''                      | negative
            datatype int32 --btl openib --ompi 5.0 | ''                     | has no transport openib
            datatype int32 --rails 0 --ompi 5.0   | ''                      | rails are from 1
            datatype --batch                      | type,count;int32,1;int,x | standard input:3: count is 'x'
            datatype --batch                      | type,count;int33,1      | standard input:2: datatype, column 1
            datatype --batch                      | type,count;int32,99999999999 | limit of 16 GiB
            transport --batch                     | version,btl;2.1,self    | standard input:2: Open MPI 2.1
            transport --ompi 4.1 --devices ib     | ''                      | has no transport ib
            provider --listing pom.xml            | ''                      | pom.xml:1: no 'fi_info:' record
            """)
    void unusableInputExitsWithTwo(String command, String input, String message) {
        Cli run = Cli.runWithInput(input.replace(',', '\t').replace(';', '\n'), command);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    private static String recording(String file) throws IOException {
        return Files.readString(Path.of("src/test/resources/recorded", file));
    }

    private static String firstColumns(String table, int columns) {
        return table.lines()
                .map(row -> String.join("\t", List.of(row.split("\t", -1)).subList(0, columns)))
                .collect(Collectors.joining("\n"));
    }

    private static List<String> withSortedAnswers(String table) {
        return table.lines()
                .map(row -> {
                    int answer = row.lastIndexOf('\t') + 1;
                    return row.substring(0, answer)
                            + new TreeSet<>(List.of(row.substring(answer).split(",", -1)));
                })
                .toList();
    }
}
