package org.collsim.site.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.mca.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ShellTest {
    static Stream<String> certainScripts() throws IOException {
        return Stream.of(Files.readString(Path.of("src/test/resources/site/certain-scripts.txt"))
                .split("\n\n", -1));
    }

    /** The scripts are this project's own, and start no program but p. */
    @ParameterizedTest
    @MethodSource("certainScripts")
    void givesProgramsTheArgumentsThatBashDoes(String script) throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")));
        Process bash = new ProcessBuilder(
                        "/bin/bash", "-c", "exec 9>&1; p() { (IFS='|'; printf '%s;' \"$*\" >&9); }\n" + script)
                .start();
        String printed = new String(bash.getInputStream().readAllBytes(), UTF_8);

        assertThat(calls(script)).isEqualTo(printed).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '^', textBlock = """
            p $1 "$HOST/x" $(hostname)                                   => ?$1|?$HOST/x|?$(...);
            a=1; b=1; if [ -f x ]; then a=2; p $a; else p $a; fi; p $a $b => 2;1;?$a|1;
            a=1; [ -f x ] && a=2 && p $a; p $a                           => 2;?$a;
            a=1; if [ -f x ]; then a=2; exit; fi; p $a                   => 1;
            f="-a b"; [ -f x ] && f+=" -c"; p $f                         => -a|b|?$f;
            a=1; while read x; do p $a $x; a=2; done; p $a               => ?$a|?$x;?$a;
            for f in *.conf; do p $f; done                               => ??*.conf;
            for i in 1 2; do a=$i; [ -f x ] && break; done; p $a         => ?$a;
            f() { a=1; [ -f x ] && return; a=2; }; f; p $a               => ?$a;
            i=0; while true; do p $i; ((i++)); [ -f x ] && break; done   => 0;?$i;
            case $1 in a) v=1;; *) v=1;; esac; p $v ${N:-4} ${SLURM_X:-4} => 1|?$N|?$SLURM_X;
            a=($(ls)); p ${#a[@]} ${a[1]}                                => ?$a|?$a;
            f() { f; }; p 1; f; p 2                                      => 1;stops;
            p 1; foreach a (1 2)                                         => 1;stops;
            eval 'foreach a (1)'; p 1                                    => stops;1;
            p 1; p "2                                                    => 1;stops;
            a=x; while true; do a=$a$a; done                             => stops;
            """)
    void marksWhatOnlyARunWouldShow(String script, String calls) {
        assertThat(calls(script)).isEqualTo(calls);
    }

    @Test
    void nestingIsLimited() {
        assertThat(calls("{ ".repeat(100) + "p 1" + "; }".repeat(100))).isEqualTo("1;");
        for (String opening : List.of("{ ", "$(", "\"${a:-", "if ")) {
            assertThatThrownBy(() -> calls("\n" + opening.repeat(100_000)))
                    .isInstanceOf(InputException.class)
                    .hasMessage("job:2: nested deeper than the limit of 100");
        }
    }

    private static String calls(String script) {
        StringBuilder calls = new StringBuilder();
        Shell[] shell = new Shell[1];
        shell[0] = new Shell(
                new Shell.ShellHost() {
                    @Override
                    public boolean program(List<ShellWord> words) {
                        if (words.get(0).text().equals("p") && !shell[0].isRehearsing()) {
                            calls.append(words.stream()
                                    .skip(1)
                                    .map(ShellWord::text)
                                    .collect(Collectors.joining("|", "", ";")));
                        }
                        return true;
                    }

                    @Override
                    public void cannotFollow(int line, String what, boolean stops) {
                        calls.append("stops;");
                    }
                },
                Map.of(),
                Map.of());
        shell[0].run("job", script, Map.of(), () -> true);
        return calls.toString().replace(Setting.UNKNOWN, "?");
    }
}
