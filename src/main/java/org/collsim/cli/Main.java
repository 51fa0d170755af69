package org.collsim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.collsim.cli.command.Commands;
import org.collsim.cli.command.Commands.CommandGroup;
import org.collsim.cli.command.Subcommand;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.io.files.FileGuard;
import org.collsim.io.files.FileGuard.Refusal;
import org.collsim.io.text.Words;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code collsim} command. */
@Command(
        name = "collsim",
        description = "Knows what Open MPI will do with a collective call before a job runs.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 120)
public final class Main {

    private static final int CLOSED_PIPE = 141;

    private Main() {}

    public static void main(String[] args) {
        Writer out =
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16);
        PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
        System.exit(
                run(new Console(System.in, out, err, System.getenv(), Boolean.getBoolean("collsim.terminal")), args));
    }

    static int run(Console console, String... args) {
        // Reading a command's options takes time, so only the one that was asked for is loaded.
        boolean named = args.length > 0 && Commands.NAMES.contains(args[0]);
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*"); // each would be looked up by reflection
        CommandLine parser = parser(named ? List.of(args[0]) : Commands.NAMES);
        try {
            if (!named && args.length > 0 && !args[0].startsWith("-")) {
                String hint = Words.suggestion(args[0], Commands.NAMES);
                throw new InputException(
                        "there is no command '" + args[0] + "'" + (hint.isEmpty() ? "; see 'collsim --help'" : hint));
            }
            int status = execute(parser, console, args);
            console.out().flush();
            console.writeNotes();
            return status;
        } catch (ParameterException e) {
            console.tell(e.getCause() instanceof InputException cause ? "" + cause.getMessage() : "" + e.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(e, console.err());
            console.err().println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        } catch (InputException | Refusal e) {
            console.tell(Words.printable("" + e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
                return CLOSED_PIPE;
            }
            console.tell("" + e.getMessage());
        } catch (OutOfMemoryError e) {
            console.tell("out of memory; allow more, as in COLLSIM_JAVA_OPTS=-Xmx8g");
        } catch (RuntimeException | StackOverflowError e) {
            StackTraceElement[] stack = e.getStackTrace();
            console.tell("this is a bug in collsim; please report it with the command and its input: " + e
                    + (stack.length > 0 ? " at " + stack[0] : ""));
        }
        return Subcommand.UNUSABLE;
    }

    static CommandLine parser(List<String> commands) {
        CommandLine parser = new CommandLine(new Main());
        if (commands.size() > 1) {
            parser.getHelpSectionMap().remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
            parser.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Main::commandsBySection);
        }
        for (String name : commands) {
            CommandLine command = new CommandLine(Commands.named(name));
            command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, OptionGroups::render);
            parser.addSubcommand(name, command);
        }
        return parser.registerConverter(int.class, new WholeNumber())
                .registerConverter(Integer.class, new WholeNumber())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }

    private static String commandsBySection(CommandLine.Help help) {
        StringBuilder text = new StringBuilder();
        for (CommandGroup section : Commands.SECTIONS) {
            Map<String, CommandLine.Help> own = new LinkedHashMap<>(help.subcommands());
            own.keySet().retainAll(section.names());
            text.append('\n').append(section.title()).append(":\n").append(help.commandList(own));
        }
        return text.toString();
    }

    private static int execute(CommandLine parser, Console console, String[] args) throws IOException {
        ParseResult parsed = parser.parseArgs(args);
        ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        if (last.isVersionHelpRequested()) {
            console.out().write("collsim " + Main.class.getPackage().getImplementationVersion() + "\n");
            return Subcommand.FINE;
        }
        if (!parsed.isUsageHelpRequested()
                && !last.isUsageHelpRequested()
                && last.commandSpec().userObject() instanceof Subcommand command) {
            try (FileGuard guard = FileGuard.open()) {
                CommandFiles.declare(guard, last, command, console);
                return command.run(console);
            }
        }
        console.out().write(last.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF));
        return args.length == 0 ? Subcommand.UNUSABLE : Subcommand.FINE;
    }
}
