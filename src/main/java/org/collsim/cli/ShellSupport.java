package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.collsim.cli.command.Commands;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Run by the build: writes the man page and the completion script from the same options that {@code --help} shows. */
public final class ShellSupport {
    private ShellSupport() {}

    /** The one argument is the {@code share} folder to fill. */
    public static void main(String[] args) throws IOException {
        CommandLine parser = Main.parser(Commands.NAMES);
        write(Path.of(args[0], "bash-completion", "completions", "collsim"), AutoComplete.bash("collsim", parser));
        write(Path.of(args[0], "man", "man1", "collsim.1"), manPage(parser));
    }

    static String manPage(CommandLine parser) {
        StringBuilder page = new StringBuilder(".TH COLLSIM 1\n.SH NAME\n");
        page.append("collsim \\- know what Open MPI will do with a collective call before a job runs\n.SH SYNOPSIS\n");
        page.append(verbatim(parser)).append(".SH COMMANDS\n");
        parser.getSubcommands().forEach((name, command) -> page.append(".SS " + name + "\n" + verbatim(command)));
        return page + """
.SH ENVIRONMENT
.TP
.B JAVA_HOME
The Java to use, version 25 or later.
.TP
.B COLLSIM_JAVA_OPTS
More options for it, such as \\-Xmx8g.
.TP
.B COLLSIM_CACHE
Where to keep the class-data archive that speeds up starting.
.TP
.B NO_COLOR
No colour, even on a terminal.
""";
    }

    private static String verbatim(CommandLine command) {
        String help = command.getUsageMessage(CommandLine.Help.Ansi.OFF);
        return ".nf\n" + help.replace("\\", "\\e").replace("-", "\\-").replaceAll("(?m)^(?=[.'])", "\\\\&") + ".fi\n";
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
