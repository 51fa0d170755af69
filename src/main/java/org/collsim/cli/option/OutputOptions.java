package org.collsim.cli.option;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.files.AtomicFile.Producer;
import org.collsim.io.files.Destination;
import org.collsim.io.text.Words;
import org.collsim.report.Report;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a result goes, and in which form. */
public final class OutputOptions {
    @Option(names = "--format", paramLabel = "FORM", description = "The form of the result.")
    private @Nullable String format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Write the result to this file instead of standard output. For deploy and autotune, a folder.")
    private @Nullable Path file;

    /** The chosen form, which must be one of those given; the first is the default. */
    public String format(String... allowed) {
        String chosen = format == null ? allowed[0] : format.toLowerCase(Locale.ROOT);
        if (!List.of(allowed).contains(chosen)) {
            throw new InputException("--format is " + Words.list(List.of(allowed), "or") + " here, not " + format);
        }
        return chosen;
    }

    /** For the usual choice between text and JSON. */
    public boolean json() {
        return format("text", "json").equals("json");
    }

    @Nullable
    public Path file() {
        return file;
    }

    /** For a command whose result is a folder. */
    public Path folder() {
        if (file == null) {
            throw new InputException("name the folder for the result: -o FOLDER");
        }
        return file;
    }

    public boolean colour(Console console) {
        return file == null && console.colour();
    }

    public void write(Console console, Producer<Writer> result) throws IOException {
        if (file == null) {
            result.writeTo(console.out());
        } else {
            AtomicFile.write(file, result);
        }
    }

    /** As {@link #write}, and a file is made executable. */
    public void writeScript(Console console, String script) throws IOException {
        write(console, out -> out.write(script));
        if (file != null && Files.isRegularFile(file)) {
            file.toFile().setExecutable(true);
        }
    }

    /** A summary takes standard output only when the result itself has gone to a file. */
    public void writeSummary(Console console, Producer<Writer> summary) throws IOException {
        summary.writeTo(file == null || Destination.of(file).isStandardOutput() ? console.err() : console.out());
        console.err().flush();
    }

    /** Writes the form that {@code --format} names. */
    public void report(Console console, Report report) throws IOException {
        write(console, json() ? report::json : report::text);
    }
}
