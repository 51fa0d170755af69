package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.BrokenWriter;
import org.collsim.cli.command.Commands;
import org.collsim.cli.command.Subcommand;
import org.collsim.cli.console.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MainTest {
    static List<String> commands() {
        return Commands.NAMES;
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpHasExamplesWhoseOptionsExist(String command) {
        Cli help = Cli.run(command + " --help");

        List<String> examples = help.out()
                .replaceAll(" \\\\\n *", " ")
                .lines()
                .filter(line -> line.startsWith("  collsim " + command))
                .toList();
        assertThat(help.status()).isZero();
        assertThat(examples).isNotEmpty();
        for (String example : examples) {
            String[] args = Cli.split(example.replaceFirst("  collsim ", "").replaceFirst(" [<>|].*", ""));
            assertThat(Main.parser(List.of(command)).parseArgs(args).unmatched())
                    .isEmpty();
        }
        assertThat(ShellSupport.manPage(Main.parser(List.of(command)))).contains(".SS " + command + "\n");
    }

    @Test
    void aMistypedCommandGetsASuggestion() {
        assertThat(Cli.run("chek site.rules").err())
                .isEqualTo("collsim: there is no command 'chek'; did you mean check?\n");
        assertThat(Cli.run("").status()).isEqualTo(Subcommand.UNUSABLE);
    }

    @Test
    void aClosedPipeEndsQuietly() {
        StringWriter err = new StringWriter();
        Writer gone = new BrokenWriter(() -> new IOException("Broken pipe"));

        int status = Main.run(
                new Console(InputStream.nullInputStream(), gone, new PrintWriter(err), Map.of(), false),
                "map",
                "--ompi",
                "5.0");

        assertThat(status).isEqualTo(141);
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void theClassArchiveWarmupRunsEveryCommandItNames() throws IOException {
        assertThat(ClassArchiveWarmup.run()).isEmpty();
    }
}
