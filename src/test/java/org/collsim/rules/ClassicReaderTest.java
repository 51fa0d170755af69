package org.collsim.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile.Rejection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassicReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0 | 0x10 0X1f 010 08 0xg 00    | [16, 31, 8, 0, 8, 0, 0]
            1.4 | 0x10 010                   | [0, 10, 10]
            5.0 | 4k 1.5 1e6 1,024           | [4, 1, 5, 1, 6, 1, 20]
            5.0 | +5 -5 --7 - 7 -+8 9-       | [5, -5, 7, 7, 8, 9]
            5.0 | 1#2\\n3 -#4\\n5 //6 a7b    | [1, 3, 5, 6, 7]
            5.0 | 9223372036854775807 9223372036854775808 999999999999999999 | [9223372036854775807, 9223372036854775807, 999999999999999999]
            5.0 | -99999999999999999999 0x7fffffffffffffffff | [-9223372036854775808, 9223372036854775807]
            5.0 | 1/2:3 0                    | [1, 2, 3, 0]
            """)
    void numbersAreThoseThatFscanfFinds(String release, String text, String numbers) {
        assertThat(Arrays.toString(ClassicNumbers.in(text.replace("\\n", "\n").getBytes(UTF_8), Release.of(release))))
                .isEqualTo(numbers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0    | ''                                  | ENDS_EARLY           | 1 | NO
            5.0    | 1\\n7 1\\n2 2\\n0 6 0 0\\n          | ENDS_EARLY           | 4 | NO
            5.0    | 1\\n7 1\\n2 1\\n0 6 -1 0            | NEGATIVE             | 4 | NO
            5.0    | 23                                  | TOO_MANY_COLLECTIVES | 1 | NO
            1.4    | 17                                  | TOO_MANY_COLLECTIVES | 1 | NO
            5.0    | 22                                  | ENDS_EARLY           | 1 | NO
            5.0    | 1\\n22 0                            | UNKNOWN_COLLECTIVE   | 2 | NO
            1.4    | 1\\n16 0                            | UNKNOWN_COLLECTIVE   | 2 | NO
            5.0    | 1 7 1 2 1\\n1 6\\n0 0               | FIRST_RULE_NOT_ZERO  | 2 | NO
            5.0    | 1 7 1 2\\n4294967296\\n0 6 0 0      | ENDS_EARLY           | 3 | POSSIBLY
            5.0    | 1 7 1 2\\n2147483648\\n0 6 0 0      | COUNT_TOO_LARGE      | 2 | NO
            5.0    | 1 7 1 2 2000000000 0 6 0 0          | ENDS_EARLY           | 1 | NO
            4.0    | 1 7 1 2 268435456 0 6 0 0           | ENDS_EARLY           | 1 | POSSIBLY
            4.0    | 1 7 1 2 1 0 2147483648 0 0          | NEGATIVE             | 1 | NO
            1.4    | 1 7 1 2 2 0 6 0 0 2147483648 6 0 0  | NEGATIVE             | 1 | NO
            4.1.7  | rule-file-version-2\\n0             | NEGATIVE             | 1 | NO
            5.0.6  | rule-file-version-2\\n0             | NEGATIVE             | 1 | NO
            5.0.7  | '#\\nrule-file-version-2\\n0'       | NEGATIVE             | 2 | NO
            """)
    void aDroppedFileIsAResultWithACauseAndALine(
            String release, String text, Rejection.Cause cause, int line, Rejection.Crash crash) {
        RuleFile file = read(release, text);

        Rejection rejection = file.rejection().orElseThrow();
        assertThat(List.of(rejection.cause(), file.text().line(rejection.offset()), rejection.crash()))
                .containsExactly(cause, line, crash);
        assertThat(file.sections()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1.8 | rule-file-version-2\\n1 3 1 2 1 0 4 0 0 9     | 9
            5.0.7 | rule-file-version-3 1 3 1 2 1 0 4 0 0 \t 9    | 9
            5.0.7 | rule-file-version- +2 1 3 1 2 1 0 4 0 0 9     | 9
            5.0.7 | rule-file-version-\\n2 1 3 1 2 1 0 4 0 0 9    | 9
            5.0.7 | rule-file-version--2 1 3 1 2 1 0 4 0 0 9      | none
            5.0.7 | rule-file-version-x 1 3 1 2 1 0 4 0 0 9       | none
            5.0.7 | rule-file-version-\t2 1 3 1 2 1 0 4 0 0 9     | 9
            5.0.7 | rule-1 3 1 2 1 0 4 0 0 9                      | none
            5.0.7 | rule-file-version-1 1 3 1 2 1 0 4 0 0 9       | none
            5.0.7 | rule-file-version-2 1 3 1 2 1 0 4 0 0\\n9     | none
            5.0.7 | rule-file-version-2 1 3 1 2 1 0 4 0 0 +9      | none
            """)
    void theFifthColumnNeedsTheHeaderAndTheSameLine(String release, String text, String requests) {
        Rule rule = read(release, text)
                .section(Collective.ALLTOALL)
                .orElseThrow()
                .blocks()
                .get(0)
                .rules()
                .get(0);

        assertThat(rule.maxRequests())
                .isEqualTo(requests.equals("none") ? Rule.NO_FIFTH_COLUMN : Long.parseLong(requests));
    }

    @Test
    void idsFrom13UpWereRenumberedAndSomeAreNeverConsulted() {
        String file = "3 14 1 2 0 9 1 2 0 13 1 2 0";

        assertThat(consulted(read("1.3.3", file))).isEmpty();
        assertThat(consulted(read("1.4", file))).containsExactly(Collective.GATHER, Collective.SCATTER);
        assertThat(consulted(read("3.1", file))).containsExactly(Collective.GATHER);
        assertThat(consulted(read("4.0", file)))
                .containsExactly(Collective.GATHER, Collective.REDUCE_SCATTER_BLOCK, Collective.SCAN);
    }

    @Test
    void positionsAreKept() {
        RuleFile file = read("5.0", "1\r\n7 1\r\n\r\n  2 2\r\n0 6 0 0 # one\r\n  64 5 0 0");
        Block block = file.sections().get(0).blocks().get(0);

        assertThat(file.text().place(file.sections().get(0).offset())).isEqualTo("test:2");
        assertThat(file.text().lineText(block.offset())).isEqualTo("  2 2");
        assertThat(file.text().lineText(block.rules().get(1).offset())).isEqualTo("  64 5 0 0");
        assertThat(file.text().lineCount()).isEqualTo(6);
        assertThat(file.ruleCount()).isEqualTo(2);
    }

    @Test
    void anotherReleaseReadsTheSameBytesAfreshUnlessThereAreNone() {
        assertThat(read("5.0.7", "rule-file-version-2 0")
                        .readBy(Release.of("5.0.6"))
                        .loads())
                .isFalse();
        assertThat(RuleFile.unreadable("gone", Release.of("5.0"), "no such file")
                        .readBy(Release.of("4.1"))
                        .rejection())
                .map(Rejection::cause)
                .contains(Rejection.Cause.UNREADABLE);
    }

    @Test
    void aFilePastTheLimitIsRefusedUnread(@TempDir Path scratch) throws IOException {
        try (RandomAccessFile huge =
                new RandomAccessFile(scratch.resolve("huge").toFile(), "rw")) {
            huge.setLength(InputFiles.MAX_BYTES + 1L);
        }

        assertThatThrownBy(() -> RuleText.read(scratch.resolve("huge")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("64 MiB");
    }

    private static List<Collective> consulted(RuleFile file) {
        return Arrays.stream(Collective.values())
                .filter(collective -> file.section(collective).isPresent())
                .toList();
    }

    private static RuleFile read(String release, String text) {
        return RuleFile.read(RuleText.of("test", text.replace("\\n", "\n")), Release.of(release));
    }
}
