package org.collsim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.collsim.cli.console.Console;

/** What a run of the command line printed. It runs in this process, with no environment and no terminal. */
public record Cli(int status, String out, String err) {

    /** Splits at spaces outside quotes. */
    public static Cli run(String commandLine) {
        return runWithInput("", commandLine);
    }

    public static Cli runWithInput(String input, String commandLine) {
        return run(input, Map.of(), split(commandLine));
    }

    public static Cli run(String input, Map<String, String> environment, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        ByteArrayInputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
        int status = Main.run(new Console(in, out, new PrintWriter(err), environment, false), args);
        return new Cli(status, out.toString(), err.toString());
    }

    public static String[] split(String commandLine) {
        return new StringTokenizer(commandLine)
                .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
                .getTokenArray();
    }

    /** The same without the line breaks that make text fit the page. */
    public Cli unwrapped() {
        return new Cli(status, unwrap(out), unwrap(err));
    }

    private static String unwrap(String text) {
        return text.replaceAll(" \\\\\n +", " ").replaceAll("(?<=[^\n]{70})\n {4,}(?![ \\d]*\\| )(?=\\S)", " ");
    }
}
