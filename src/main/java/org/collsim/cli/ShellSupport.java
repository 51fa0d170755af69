package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
        for (Map.Entry<String, CommandLine> command : parser.getSubcommands().entrySet()) {
            page.append(".SS ").append(command.getKey()).append('\n').append(verbatim(command.getValue()));
        }
        return page.append(".SH ENVIRONMENT\n")
                .append(".TP\n.B JAVA_HOME\nThe Java to use, version 25 or later.\n")
                .append(".TP\n.B COLLSIM_JAVA_OPTS\nMore options for it, such as \\-Xmx8g.\n")
                .append(".TP\n.B COLLSIM_CACHE\nWhere to keep the class-data archive that speeds up starting.\n")
                .append(".TP\n.B NO_COLOR\nNo colour, even on a terminal.\n")
                .toString();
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
