package org.collsim.cli.option;

import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Takes {@code --rules} out of the help of a command that only answers it with what to type instead. */
public final class NoRulesOption implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
        OptionSpec rules = command.findOption("--rules");
        return rules.hidden()
                ? command
                : command.remove(rules).addOption(rules.toBuilder().hidden(true).build());
    }
}
