package org.collsim.rules.outline;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.collsim.check.search.Fixer;
import org.collsim.release.Release;
import org.collsim.rules.Mistake;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Texts here write ~ for a line end. */
class OutlineTest {
    private static final String HEAD = "1~7~1~2~2~0 6 0 0~";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            5.0 | 4k 5 0 0          | SUFFIX_OR_OCTAL | '4k' is read as 4                 | 4096 5 0 0
            5.0 | 64 5 0 1 MiB      | SUFFIX_OR_OCTAL | '1 MiB' is read as 1              | 64 5 0 1048576
            5.0 | 010 5 0 0         | SUFFIX_OR_OCTAL | '010' is read as octal, 8         | 010 5 0 0
            5.0 | 08 5 0 0          | SHIFT           | '08' is read as 2 values, 0 and 8 | 8 5 0 0
            5.0 | 1.5k 5 0 0        | SHIFT           | read as 2 values, 1 and 5         | 1536 5 0 0
            5.0 | 1e6 5 0 0         | SHIFT           | read as 2 values, 1 and 6         | 1000000 5 0 0
            5.0 | 1,024 5 0 0       | SHIFT           | read as 2 values, 1 and 20        | 1024 5 0 0
            5.0 | 1.024 5 0 0       | SHIFT           | read as 2 values                  | 1.024 5 0 0
            5.0 | 1.000 5 0 0       | SHIFT           | read as 2 values                  | 1.000 5 0 0
            5.0 | 1.5 5 0 0         | SHIFT           | read as 2 values                  | 1.5 5 0 0
            1.4 | 0x40 5 0 0        | SHIFT           | read as 2 values, 0 and 40        | 64 5 0 0
            5.0 | 64 5 0 0 // 2 x   | SHIFT           | digits after //                   | 64 5 0 0 # // 2 x
            5.0 | 64 5 0 0 ; from 8 | SHIFT           | digits after ;                    | 64 5 0 0 # ; from 8
            5.0 | 64 5 0 0 int32    | SHIFT           | digits in 'int32'                 | 64 5 0 0 int32
            5.0 | 64 BINOMIAL 0 0   | SHIFT           | 'BINOMIAL' is skipped             | 64 6 0 0
            5.0 | 64 best 0 0       | SHIFT           | 'best' is skipped                 | 64 best 0 0
            5.0 | 64 5 0            | SHIFT           | has 3 values                      | 64 5 0
            4.1.6 | 64 5 0 0 0 # x  | SHIFT           | knows no fifth column             | 64 5 0 0 # x
            4.1.6 | 64 5 0 0 8      | SHIFT           | knows no fifth column             | 64 5 0 0 # max requests, which need 4.1.8 or 5.0.7: 8
            5.0 | 64 -5 0 0         | REFUSED_VALUE   | the algorithm is negative         | 64 -5 0 0
            5.0 | -64 5 0 0         | REFUSED_VALUE   | the message size is negative      | -64 5 0 0
            5.0 | 64 5 4294967298 0 | TRUNCATED       | fanout keeps its low 32 bits only, and is read as 2 | 64 5 4294967298 0
            5.0 | 64 5 0 4294967296 | TRUNCATED       | segment size keeps                | 64 5 0 4294967296
            1.4 | 4294967360 5 0 0  | TRUNCATED       | is read as 64                     | 4294967360 5 0 0
            5.0 | 64@node 5 0 0     | IGNORED_TEXT    | skips @node                       | 64@node 5 0 0
            """)
    void aSlipInARuleIsNamedAndMendedIfItsMeaningIsClear(
            String release, String rule, Mistake.Kind kind, String message, String fixed) {
        RuleFile file = read(release, HEAD + rule);

        assertThat(Outline.of(file).mistakes()).first().satisfies(mistake -> {
            assertThat(mistake.kind()).isEqualTo(kind);
            assertThat(mistake.message()).contains(message);
            assertThat(file.text().line(mistake.offset())).isEqualTo(7);
        });
        assertThat(fixed(file)).isEqualTo(HEAD + fixed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                HEAD + "0x40 5 0 2147483648",
                HEAD + "64B, 5, 0, 00 // no digits",
                HEAD + "99999999999999999999 5 0 0",
                HEAD + "64 5~0 0",
                "1 7 1 2 2 0 6 0 0 64 5 0 0",
                "1~7~1~2~1~0~6~0~0",
                "\ufeff# title\r~1\r~id=7, blocks=1\r~2 1\r~0 6 0 0\r~",
                "2~7 0~11 2~2 0~4 1~0 3 0 0",
                "rule-file-version-2~1~3 1~2 2~0 4 0 0 8~64 2 0 0",
                "rule-file-version-2~1 3 1 2 1 0 4 0 0 8",
                "1 ~7 1 han tuned~2 0"
            })
    void aFileThatSaysWhatItMeansHasNoMistakes(String text) {
        RuleFile file = read("5.0", text);
        Outline outline = Outline.of(file);

        assertThat(outline.mistakes()).isEmpty();
        assertThat(outline.meant().orElseThrow().sections()).isEqualTo(file.sections());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            5.0   | 1~7 1~2 1~  8 6 0 0 # x~       | 4 | FIRST_RULE_NOT_ZERO | 1~7 1~2 2~  0 0 0 0~  8 6 0 0 # x~
            5.0   | 1~7 1~2 2~8 6 0 0~             | 4 | FIRST_RULE_NOT_ZERO | 1~7 1~2 2~8 6 0 0~
            5.0   | 1~7 1~2 2~8 6 0 0~0 5 0 0      | 4 | FIRST_RULE_NOT_ZERO | 1~7 1~2 2~8 6 0 0~0 5 0 0
            5.0   | 1 7 1 2 1 8 6 0 0              | 1 | FIRST_RULE_NOT_ZERO | 1 7 1 2 2~0 0 0 0~ 8 6 0 0
            5.0   | 3~7 1~2 1~0 6 0 0~             | 1 | ENDS_EARLY          | 3~7 1~2 1~0 6 0 0~
            5.0   | 12 # collectives~              | 1 | ENDS_EARLY          | 12 # collectives~
            5.0   | 1~25 1~2 1~0 6 0 0~            | 2 | REFUSED_VALUE       | 1~25 1~2 1~0 6 0 0~
            5.0   | 1~7 -1~2 1~0 6 0 0~            | 2 | REFUSED_VALUE       | 1~7 1~2 1~0 6 0 0~
            5.0   | 1~6 3~2 1~4 1~0 1 0 0~8 1~0 3 0 0 | 3 | SHIFT            | 1~6 3~2 0~4 1~0 1 0 0~8 1~0 3 0 0
            5.0   | 2~6 2~2 1~0 1 0 0~4 1~7 1~2 1~0 6 0 0 | 5 | SHIFT        | 2~6 2~2 1~0 1 0 0~4 0~7 1~2 1~0 6 0 0
            5.0   | 1~3 2~2 1~0 4 0 0 8~4 1~0 2 0 0 | 4 | SHIFT              | rule-file-version-2~1~3 2~2 1~0 4 0 0 8~4 1~0 2 0 0
            5.0   | rule-file-version-2~1~3 2~2 1~0,4,0,0,8~4 1~0 2 0 0 | 5 | SHIFT | rule-file-version-2~1~3 2~2 1~0,4,0,0 8~4 1~0 2 0 0
            5.0   | "# mine~rule-file-version-2~0" | 2 | VERSION_HEADER      | rule-file-version-2~# mine~0
            5.0   | Rule-File-Version-2 # x~0      | 1 | VERSION_HEADER      | rule-file-version-2~ # x~0
            4.1.6 | rule-file-version-2~0          | 1 | VERSION_HEADER      | 0
            5.0   | 1~7 1 2 1 0 6                  | 2 | REFUSED_VALUE       | 1~7 1 2 1 0 6
            """)
    void aDroppedFileIsBlamedOnItsCause(String release, String text, int line, Mistake.Kind kind, String fixed) {
        RuleFile file = read(release, text);

        Mistake cause = Outline.of(file).cause().orElseThrow();

        assertThat(List.of(file.text().line(cause.offset()), cause.kind())).containsExactly(line, kind);
        assertThat(fixed(file)).isEqualTo(fixed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            5.0 | 1~2~1~2~1~1~2~0 han @simple~16384 tuned | 8 | coll/han
            5.0 | 1~bcast~1~global_communicator~1         | 4 | coll/han
            5.0 | ~bcast 4 0 1024 3 2 0 0                 | 2 | not one that any Open MPI reads
            5.0 | coll_tuned_bcast_algorithm = 6          | 1 | MCA parameter file
            5.0 | ~{"collectives": {}}                    | 2 | only from 6.0
            6.0 | {~"collectives": {} /* x */}            | 2 | not valid JSON
            6.0 | {"collective=bcast": {}                 | 1 | MPICH
            """)
    void aForeignFileIsNamedForWhatItIs(String release, String text, int line, String message) {
        RuleFile file = read(release, text);
        Outline outline = Outline.of(file);

        assertThat(outline.mistakes()).containsExactly(outline.cause().orElseThrow());
        assertThat(outline.mistakes().get(0).message()).contains(message);
        assertThat(file.text().line(outline.mistakes().get(0).offset())).isEqualTo(line);
        assertThat(outline.meant()).isEmpty();
    }

    @Test
    void otherEncodingsAreNamedAndMended() {
        String text = "1 # one\n11 1\n2 1\n0 3 0 0\n";
        for (byte[] bytes : List.of(
                ("\ufeff" + text).getBytes(UTF_16LE),
                ("\ufeff" + text).getBytes(UTF_16BE),
                text.getBytes(UTF_16LE),
                text.getBytes(UTF_16BE))) {
            RuleFile file = RuleFile.read(RuleText.of("test", bytes), Release.newest());

            assertThat(Outline.of(file).mistakes().get(0).message()).contains("UTF-16");
            assertThat(fixed(file)).isEqualTo(text.replace('\n', '~'));
        }
        assertThat(fixed(read("5.0", text.replace('\n', '\r')))).isEqualTo(text.replace('\n', '~'));
        assertThat(Outline.of(read("5.0", "\u001f\u008b\0\0abc"))
                        .cause()
                        .orElseThrow()
                        .message())
                .contains("binary");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /* disabled~512 1 0 0~*/~1024 6 0 0   | /* disabled~# 512 1 0 0~*/~1024 6 0 0
            /*~ * 512 1 0 0 # x */~1024 6 0 0     | /*~#  * 512 1 0 0 # x */~1024 6 0 0
            /* 512 1 0 0 */~1024 /* a */ 6 0 0    | # /* 512 1 0 0 */~1024 /* a */ 6 0 0
            // 512 1 0 0~1024 6 0 0               | # // 512 1 0 0~1024 6 0 0
            ; 512 1 0 0~1024 6 0 0                | # ; 512 1 0 0~1024 6 0 0
            """)
    void aRuleInAForeignCommentIsCommentedOut(String rules, String fixed) {
        assertThat(fixed(read("5.0", HEAD + rules))).isEqualTo(HEAD + fixed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEAD + "/* 512 1 0 0 */ 1024 6 0 0",
                HEAD + "1024 6 0 0~/* never closed~2048 1 0 0",
                HEAD + "// 512 1 0 0",
                HEAD + "-- 512 1 0 0~1024 6 0 0",
                HEAD + "REM 512 1 0 0~1024 6 0 0",
                HEAD + "<!--~512 1 0 0~-->~1024 6 0 0",
                HEAD + "#if 0~512 1 0 0~#endif~1024 6 0 0",
                HEAD + "1024 6 0 0 ; 512",
                HEAD + "4k 6 0",
                HEAD + "1024 0",
                "2~2~2~2~2~0 3 0 0~65536 6 0 0~64~3~0 3 0 0",
                "1~7 1~2 3~8 6 0 0~64 5 0 0"
            })
    void whatWasCutOffOrMayBeSwitchedOffIsNotGuessed(String text) {
        RuleFile file = read("5.0", text);

        assertThat(Outline.of(file).mistakes()).isNotEmpty();
        assertThat(fixed(file)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1 | 1~7 2~2 2~0 6 0 0~8 1~0 0 0 0   | at line 3, this count says 2 rules, but 1 follows
            4.1 | 0~7 1~2 1~0 6 0 0               | at line 1, this count says 0 collectives
            4.1 | 0 7 1 2 1 0 6 0 0               | the counts are used up
            4.1 | 1~10 1~2 1~0 1 0 0              | no call on Open MPI 4.1.8 reaches
            4.1 | 1~4 1~2 2~0 0 0 0~64 2 0 0      | no call
            4.1 | 1~7 2~1 1~0 6 0 0~2 0           | no call
            4.1 | 2~7 1~2 1~0 6 0 0~7 0           | no call
            6.0 | {"collectives": {"bcast": [{"rules": [{"algorithm": 6}]}]}} | at line 1
            4.1 | 1~7 1~2 1~0 0 6 0               | at line 4, a fanout
            4.1 | 0                               |
            4.1 | 1~7 1~2 1~0 0 0 0               |
            4.1 | 2~7 1~2 1~0 6 0 0               |
            4.1 | 1~7 1~2 2~0 0 0 0~64 6 0 0~9 9  |
            """)
    void aFileIsInertIfItLoadsAndNoAlgorithmThatItNamesIsEverChosen(String release, String text, String reason) {
        Optional<String> found = IgnoredFile.reason(read(release, text));

        if (reason == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found.orElseThrow()).contains(reason);
        }
    }

    @Test
    void anInsertedLineEndsLikeTheOthers() {
        assertThat(fixed(read("5.0", "1\r~7 1\r~2 1\r~8 6 0 0\r~"))).isEqualTo("1\r~7 1\r~2 2\r~0 0 0 0\r~8 6 0 0\r~");
    }

    @Test
    void numbersAfterAFreeFormFileAreUnread() {
        RuleFile file = read("5.0", "1 7 1 2 1 0 6 0 0~11 1 2 1 0 3 0 0");

        assertThat(Outline.of(file).mistakes()).singleElement().satisfies(mistake -> {
            assertThat(mistake.kind()).isEqualTo(Mistake.Kind.UNREAD);
            assertThat(file.text().line(mistake.offset())).isEqualTo(2);
        });
    }

    private static String fixed(RuleFile file) {
        return Fixer.fix(file.text(), file.release()).toString().replace('\n', '~');
    }

    private static RuleFile read(String release, String text) {
        return RuleFile.read(RuleText.of("test", text.replace('~', '\n')), Release.of(release));
    }
}
