package org.collsim.cli.option;

import java.io.File;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The user's own command, which follows {@code --}. The parser also gives its words to the positional arguments. */
@Command
public final class CommandAfterDashes {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    /** Empty if there is no {@code --}, or if only plain files follow it. */
    public List<String> words() {
        List<String> all = spec.commandLine().getParseResult().originalArgs();
        List<String> after =
                all.stream().dropWhile(word -> !word.equals("--")).skip(1).toList();
        return after.stream().map(File::new).allMatch(file -> file.isFile() && !file.canExecute()) ? List.of() : after;
    }

    public boolean isGiven() {
        return !words().isEmpty();
    }

    /** The positional arguments that stand before it. */
    public <T> List<T> without(List<T> arguments) {
        int positional =
                spec.commandLine().getParseResult().matchedPositionals().size();
        return arguments.subList(0, Math.min(arguments.size(), positional - words().size()));
    }
}
