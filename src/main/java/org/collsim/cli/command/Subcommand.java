package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.collsim.cli.console.Console;

/** One command. Its fields are its options; an {@code InputException} becomes a message and {@link #UNUSABLE}. */
public interface Subcommand {
    int FINE = 0;

    /** The configuration fails, or the compared ones differ. */
    int FAILS = 1;

    /** The arguments or the input cannot be used. */
    int UNUSABLE = 2;

    /** Returns the exit status. */
    int run(Console console) throws IOException;

    /** The one input that {@code -o} may replace: a rule file of which the result is a new version. */
    default Optional<Path> rewrites(Console console) {
        return Optional.empty();
    }

    /** What the help says of {@code --format}. */
    default String formats() {
        return "text (the default) or json.";
    }
}
