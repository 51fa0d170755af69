package org.collsim.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import org.collsim.cli.command.Subcommand;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.io.files.Destination;
import org.collsim.io.files.FileGuard;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Tells a guard of the files that a command line names, so that a clash is refused before any work is done. */
final class CommandFiles {
    /** Every other argument of type {@link Path} is an input, so a new output that is missing here cannot replace a file. */
    private static final List<String> OUTPUTS =
            List.of("--output", "--summary", "--timeline", "--export-goal", "--han-output");

    private CommandFiles() {}

    static void declare(FileGuard guard, ParseResult parsed, Subcommand command, Console console) {
        boolean anyExists = false;
        for (String name : OUTPUTS) {
            OptionSpec option = parsed.matchedOption(name);
            if (option != null && option.getValue() instanceof Path file) {
                guard.addOutput(file, option.shortestName() + " " + file);
                anyExists |= Files.isRegularFile(file);
                if (name.equals("--output")) {
                    command.rewrites(console).ifPresent(own -> guard.allow(file, own));
                }
            }
        }
        if (!anyExists) {
            return;
        }
        for (ArgSpec argument : new LinkedHashSet<>(parsed.matchedArgs())) {
            Object value = argument.getValue();
            if (!(argument instanceof OptionSpec option && OUTPUTS.contains(option.longestName()))) {
                for (Object each : value instanceof Collection<?> many ? many : Collections.singleton(value)) {
                    if (each instanceof Path file) {
                        guard.addInput(file, "the input " + file);
                    }
                }
            }
        }
        for (CommandSpec mixin : parsed.commandSpec().mixins().values()) {
            if (mixin.userObject() instanceof ConfigurationOptions options) {
                options.namedRules(console)
                        .forEach(file -> guard.addInput(file, "the rule file that the parameters name"));
            }
        }
        if (console.in().equals(System.in)) {
            guard.addInput(Path.of("/dev/stdin"), "the file on standard input");
            Path out = Path.of("/dev/stdout");
            if (Files.isRegularFile(out) && Destination.of(out).isStream()) {
                guard.addOutput(out, "standard output");
            }
        }
    }
}
